#include <opencv2/core/utils/logger.hpp>

// OpenCV reads its log level before Go starts, and gocv has no call to change it.
extern "C" void quiet_opencv(void) {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
}
