"""Print, as JSON, the clips that OpenTimelineIO finds in a timeline on standard input.

usage: read.py ADAPTER [RATE]. Times are seconds of source timecode.
"""
import json
import sys

import opentimelineio as otio

adapter, *rate = sys.argv[1:]
options = {"rate": float(rate[0])} if adapter == "cmx_3600" else {}
timeline = otio.adapters.read_from_string(sys.stdin.buffer.read().decode(), adapter, **options)
if not isinstance(timeline, otio.schema.Timeline):
    (timeline,) = timeline

clips = []
for clip in timeline.video_tracks()[0].find_clips():
    # A marker of xmeml counts from the start of its file.
    zero = clip.available_range().start_time.to_seconds() if adapter == "fcp_xml" else 0
    clips.append({
        "url": clip.media_reference.target_url,
        "in": clip.source_range.start_time.to_seconds(),
        "length": clip.source_range.duration.to_seconds(),
        "markers": [{"name": m.name, "at": zero + m.marked_range.start_time.to_seconds()} for m in clip.markers],
    })
json.dump(clips, sys.stdout)
