// The parts of libav that cgo cannot reach directly: macros, callbacks, and
// arrays of pointers into Go's memory.
#include <stdatomic.h>
#include <stdlib.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/time.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

enum { ERR_AGAIN = AVERROR(EAGAIN), ERR_EOF = AVERROR_EOF, ERR_EXIT = AVERROR_EXIT };

void quiet_opencv(void);

// A watchdog interrupts a blocked read when it is stopped or its deadline passes.
typedef struct watchdog watchdog;
watchdog *watchdog_new(AVFormatContext *format);
void watchdog_allow(watchdog *w, int64_t microseconds);
void watchdog_stop(watchdog *w);

// scale_into converts a decoded frame into contiguous I420.
int scale_into(struct SwsContext *scaler, const AVFrame *frame, int rows, uint8_t *pix, int width, int height);

// copy_into fills an allocated frame from contiguous I420.
void copy_into(AVFrame *frame, const uint8_t *pix);
