"""Video that comes in more than one download: HLS, RTSP and the pages of video sites."""
