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
