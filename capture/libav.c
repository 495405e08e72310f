#include "libav.h"

struct watchdog {
  atomic_int stopped;
  atomic_llong deadline;
};

static int expired(void *opaque) {
  watchdog *w = opaque;
  return w->stopped || (w->deadline && av_gettime_relative() > w->deadline);
}

watchdog *watchdog_new(AVFormatContext *format) {
  watchdog *w = calloc(1, sizeof *w);
  format->interrupt_callback = (AVIOInterruptCB){expired, w};
  return w;
}

void watchdog_allow(watchdog *w, int64_t microseconds) {
  w->deadline = microseconds ? av_gettime_relative() + microseconds : 0;
}

void watchdog_stop(watchdog *w) { w->stopped = 1; }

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
