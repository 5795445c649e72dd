/* SPDX-License-Identifier: MIT */
/*
 * The numbers of the fields that are written, by message. They are defined under
 * protos/perfetto/trace/ in Perfetto's source, and never change.
 */
#ifndef EXPORT_PERFETTO_FIELDS_H
#define EXPORT_PERFETTO_FIELDS_H

enum {
	TRACE_PACKET = 1
};

/* TracePacket */
enum {
	PACKET_FTRACE_EVENTS = 1,
	PACKET_PROCESS_TREE = 2,
	PACKET_TIMESTAMP = 8,
	PACKET_SEQUENCE_ID = 10,
	PACKET_TRACK_EVENT = 11,
	PACKET_INTERNED_DATA = 12,
	PACKET_SEQUENCE_FLAGS = 13,
	PACKET_SYSTEM_INFO = 45,
	PACKET_DEFAULTS = 59,
	PACKET_TRACK_DESCRIPTOR = 60,
	PACKET_PERF_SAMPLE = 66,
	PACKET_MACHINE_ID = 98,
};

/* The values of PACKET_SEQUENCE_FLAGS */
enum {
	SEQUENCE_STARTS = 1,
	SEQUENCE_NEEDS_INTERNED = 2
};

/* SystemInfo and Utsname */
enum {
	SYSTEM_UTSNAME = 1,
	SYSTEM_MACHINE_NAME = 17
};
enum {
	UTSNAME_SYSNAME = 1,
	UTSNAME_RELEASE = 3
};

/* TrackDescriptor, ProcessDescriptor and ThreadDescriptor */
enum {
	DESCRIPTOR_UUID = 1,
	DESCRIPTOR_NAME = 2,
	DESCRIPTOR_PROCESS = 3,
	DESCRIPTOR_THREAD = 4,
	DESCRIPTOR_PARENT = 5,
	DESCRIPTOR_COUNTER = 8,
};

enum {
	PROCESS_PID = 1,
	PROCESS_NAME = 6
};
enum {
	THREAD_PID = 1,
	THREAD_TID = 2,
	THREAD_NAME = 5
};

/* ProcessTree and its Thread */
enum {
	TREE_THREAD = 2
};
enum {
	TREE_TID = 1,
	TREE_NAME = 2,
	TREE_TGID = 3
};

/* TrackEvent and LogMessage */
enum {
	TRACK_EVENT_CATEGORY = 3,
	TRACK_EVENT_ANNOTATION = 4,
	TRACK_EVENT_TYPE = 9,
	TRACK_EVENT_NAME_ID = 10,
	TRACK_EVENT_TRACK = 11,
	TRACK_EVENT_LOG_MESSAGE = 21,
	TRACK_EVENT_NAME = 23,
	TRACK_EVENT_INT_VALUE = 30,
	TRACK_EVENT_REAL_VALUE = 44,
	TRACK_EVENT_FLOW = 47,
	TRACK_EVENT_LAST_FLOW = 48,
};

enum {
	LOG_BODY = 2
};

/* The values of TRACK_EVENT_TYPE */
enum {
	TYPE_BEGIN = 1,
	TYPE_END,
	TYPE_INSTANT,
	TYPE_COUNTER
};

/* DebugAnnotation */
enum {
	ANNOTATION_NAME = 1,
	ANNOTATION_BOOL = 2,
	ANNOTATION_UINT = 3,
	ANNOTATION_INT = 4,
	ANNOTATION_REAL = 5,
	ANNOTATION_STRING = 6,
	ANNOTATION_JSON = 9,
};

/* InternedData. Each of its entries starts with ENTRY_ID. */
enum interned_kind {
	INTERNED_CATEGORY = 1,
	INTERNED_EVENT_NAME = 2,
	INTERNED_ANNOTATION_NAME = 3,
	INTERNED_FUNCTION = 5,
	INTERNED_FRAME = 6,
	INTERNED_CALLSTACK = 7,
	INTERNED_BUILD_ID = 16,
	INTERNED_PATH = 17,
	INTERNED_MAPPING = 19,
	INTERNED_LOG_BODY = 20,
};

enum {
	ENTRY_ID = 1,
	ENTRY_TEXT = 2
};
enum {
	MAPPING_BUILD_ID = 2,
	MAPPING_PATH = 7
};
enum {
	FRAME_FUNCTION = 2,
	FRAME_MAPPING = 3,
	FRAME_ADDRESS = 4
};
enum {
	CALLSTACK_FRAME = 2
};

/* PerfSample, and the way from TracePacketDefaults to the name of its counter */
enum {
	SAMPLE_CPU = 1,
	SAMPLE_PID = 2,
	SAMPLE_TID = 3,
	SAMPLE_CALLSTACK = 4,
	SAMPLE_COUNT = 6,
};

enum {
	DEFAULTS_PERF = 12,
	PERF_TIMEBASE = 1,
	TIMEBASE_NAME = 10
};

/* FtraceEventBundle and FtraceEvent */
enum {
	BUNDLE_CPU = 1,
	BUNDLE_EVENT = 2
};
enum {
	FTRACE_TIMESTAMP = 1,
	FTRACE_TID = 2,
	FTRACE_SCHED_SWITCH = 4,
	FTRACE_SCHED_WAKING = 20,
};

/* In both of those events, a task is its name, its tid and its priority. */
enum {
	SWITCH_PREV_TASK = 1,
	SWITCH_PREV_STATE = 4,
	SWITCH_NEXT_TASK = 5
};
enum {
	WAKING_TASK = 1,
	WAKING_TARGET_CPU = 5
};

#endif /* EXPORT_PERFETTO_FIELDS_H */
