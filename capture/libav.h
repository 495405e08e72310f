// The parts of libav that cgo cannot reach directly: macros, callbacks, and
// arrays of pointers into Go's memory.
#include <stdatomic.h>
#include <stdlib.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

enum { ERR_AGAIN = AVERROR(EAGAIN), ERR_EOF = AVERROR_EOF };

void quiet_opencv(void);

// A watchdog interrupts a blocked read when it is stopped.
typedef struct watchdog watchdog;
watchdog *watchdog_new(AVFormatContext *format);
void watchdog_stop(watchdog *w);

// download_new returns a reader that calls back into Go with the handle.
AVIOContext *download_new(uintptr_t handle, int seekable);
void download_free(AVIOContext *reader);

// scale_into converts a decoded frame into contiguous I420.
int scale_into(struct SwsContext *scaler, const AVFrame *frame, int rows, uint8_t *pix, int width, int height);

// copy_into fills an allocated frame from contiguous I420.
void copy_into(AVFrame *frame, const uint8_t *pix);

// copy_display_data gives a stream what another, or its first picture, says of how to show it: turn, crop, projection and HDR.
void copy_display_data(AVCodecParameters *to, const AVCodecParameters *from, const AVFrame *picture);
