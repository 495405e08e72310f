#include "libav.h"

struct watchdog {
  atomic_int stopped;
};

static int expired(void *opaque) {
  watchdog *w = opaque;
  return w->stopped;
}

watchdog *watchdog_new(AVFormatContext *format) {
  watchdog *w = calloc(1, sizeof *w);
  format->interrupt_callback = (AVIOInterruptCB){expired, w};
  return w;
}

void watchdog_stop(watchdog *w) { w->stopped = 1; }

int faceliveRead(uintptr_t handle, uint8_t *buffer, int size);
int64_t faceliveSeek(uintptr_t handle, int64_t offset, int whence);

static int download_read(void *handle, uint8_t *buffer, int size) { return faceliveRead((uintptr_t)handle, buffer, size); }

static int64_t download_seek(void *handle, int64_t offset, int whence) {
  return faceliveSeek((uintptr_t)handle, offset, whence & ~AVSEEK_FORCE);
}

AVIOContext *download_new(uintptr_t handle, int seekable) {
  enum { size = 32768 };
  return avio_alloc_context(av_malloc(size), size, 0, (void *)handle, download_read, NULL, seekable ? download_seek : NULL);
}

void download_free(AVIOContext *reader) {
  av_freep(&reader->buffer);
  avio_context_free(&reader);
}

int scale_into(struct SwsContext *scaler, const AVFrame *frame, int rows, uint8_t *pix, int width, int height) {
  uint8_t *planes[4];
  int strides[4];
  av_image_fill_arrays(planes, strides, pix, AV_PIX_FMT_YUV420P, width, height, 1);
  return sws_scale(scaler, (const uint8_t *const *)frame->data, frame->linesize, 0, rows, planes, strides);
}

void copy_into(AVFrame *frame, const uint8_t *pix) {
  uint8_t *planes[4];
  int strides[4];
  av_image_fill_arrays(planes, strides, pix, AV_PIX_FMT_YUV420P, frame->width, frame->height, 1);
  av_image_copy2(frame->data, frame->linesize, planes, strides, AV_PIX_FMT_YUV420P, frame->width, frame->height);
}

static void set_side_data(AVCodecParameters *to, enum AVPacketSideDataType type, const uint8_t *data, size_t size) {
  AVPacketSideData *side = av_packet_side_data_new(&to->coded_side_data, &to->nb_coded_side_data, type, size, 0);
  if (side) memcpy(side->data, data, size);
}

void copy_display_data(AVCodecParameters *to, const AVCodecParameters *from, const AVFrame *picture) {
  static const struct {
    enum AVPacketSideDataType stream;
    int frame;
  } kinds[] = {
      {AV_PKT_DATA_DISPLAYMATRIX, AV_FRAME_DATA_DISPLAYMATRIX},
      {AV_PKT_DATA_FRAME_CROPPING, -1},
      {AV_PKT_DATA_SPHERICAL, AV_FRAME_DATA_SPHERICAL},
      {AV_PKT_DATA_STEREO3D, AV_FRAME_DATA_STEREO3D},
      {AV_PKT_DATA_ICC_PROFILE, AV_FRAME_DATA_ICC_PROFILE},
      {AV_PKT_DATA_MASTERING_DISPLAY_METADATA, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA},
      {AV_PKT_DATA_CONTENT_LIGHT_LEVEL, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL},
      {AV_PKT_DATA_AMBIENT_VIEWING_ENVIRONMENT, AV_FRAME_DATA_AMBIENT_VIEWING_ENVIRONMENT},
  };
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++) {
    const AVPacketSideData *of_stream = av_packet_side_data_get(from->coded_side_data, from->nb_coded_side_data, kinds[i].stream);
    const AVFrameSideData *of_frame = av_frame_get_side_data(picture, kinds[i].frame);
    if (of_stream) set_side_data(to, kinds[i].stream, of_stream->data, of_stream->size);
    else if (of_frame) set_side_data(to, kinds[i].stream, of_frame->data, of_frame->size);
  }
}
