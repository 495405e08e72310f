export function cameraPages() {}
