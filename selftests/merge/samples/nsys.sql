-- Written for the tests, in the layout of an export of Nsight Systems 2026. The
-- processes 100 and 200 use the same numbers for their streams and their calls.
CREATE TABLE TARGET_INFO_SESSION_START_TIME (utcEpochNs INTEGER, systemClockNs INTEGER);
INSERT INTO TARGET_INFO_SESSION_START_TIME VALUES (1700000000000000000, 5000000);
CREATE TABLE ANALYSIS_DETAILS (duration INTEGER, startTime INTEGER, stopTime INTEGER);
INSERT INTO ANALYSIS_DETAILS VALUES (100000, 5000000, 5100000);
CREATE TABLE TARGET_INFO_SYSTEM_ENV (name TEXT, value TEXT);
INSERT INTO TARGET_INFO_SYSTEM_ENV VALUES ('Hostname', 'node7');
CREATE TABLE META_DATA_EXPORT (name TEXT, value TEXT);

CREATE TABLE StringIds (id INTEGER PRIMARY KEY, value TEXT);
INSERT INTO StringIds VALUES (1, 'gemm'), (2, 'void gemm<float>(int)'), (3, 'relu'),
    (4, 'cudaLaunchKernel'), (5, 'cudaGraphLaunch'), (6, 'cudaMemcpyAsync'),
    (7, 'cudaMalloc'), (8, 'poll'), (9, 'registered'), (10, 'python'), (11, 'main');
CREATE TABLE ENUM_CUDA_MEMCPY_OPER (id INTEGER PRIMARY KEY, label TEXT);
INSERT INTO ENUM_CUDA_MEMCPY_OPER VALUES (1, 'Host-to-Device');

CREATE TABLE PROCESSES (globalPid INTEGER, name TEXT);
INSERT INTO PROCESSES VALUES (1 << 48 | (100 << 24), 'trainer'), (1 << 48 | (200 << 24), 'loader');
CREATE TABLE ThreadNames (nameId INTEGER, priority INTEGER, globalTid INTEGER);
INSERT INTO ThreadNames VALUES (11, 50, 100 << 24 | 100), (10, 20, 100 << 24 | 100),
    (10, 20, 100 << 24 | 101), (10, 20, 200 << 24 | 200);

CREATE TABLE CUPTI_ACTIVITY_KIND_KERNEL (start INTEGER, end INTEGER, deviceId INTEGER,
    streamId INTEGER, correlationId INTEGER, globalPid INTEGER, demangledName INTEGER,
    shortName INTEGER, gridX INTEGER, gridY INTEGER, gridZ INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_KERNEL VALUES
    (2001, 3000, 0, 7, 1, 1 << 48 | (100 << 24), 2, 1, 8, 4, 1),
    (2500, 3503, 0, 7, 2, 1 << 48 | (100 << 24), 3, 3, 1, 1, 1),
    (4000, 4100, 0, 7, 2, 1 << 48 | (100 << 24), 2, 1, 1, 1, 1),
    (2002, 2900, 1, 7, 1, 1 << 48 | (200 << 24), 3, 3, 1, 1, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMCPY (start INTEGER, end INTEGER, deviceId INTEGER,
    streamId INTEGER, correlationId INTEGER, globalPid INTEGER, bytes INTEGER, copyKind INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMCPY VALUES (5000, 6000, 0, 9, 3, 100 << 24, 5000000000, 1);
CREATE TABLE CUPTI_ACTIVITY_KIND_MEMSET (start INTEGER, end INTEGER, deviceId INTEGER,
    streamId INTEGER, correlationId INTEGER, globalPid INTEGER, value INTEGER, bytes INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_MEMSET VALUES (6500, 6600, 0, 9, 99, 100 << 24, 0, 64);
CREATE TABLE CUPTI_ACTIVITY_KIND_SYNCHRONIZATION (start INTEGER, end INTEGER, deviceId INTEGER,
    streamId INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_SYNCHRONIZATION VALUES (1, 2, 0, 7), (3, 4, 0, 7);

CREATE TABLE CUPTI_ACTIVITY_KIND_RUNTIME (start INTEGER, end INTEGER, globalTid INTEGER,
    correlationId INTEGER, nameId INTEGER, returnValue INTEGER);
INSERT INTO CUPTI_ACTIVITY_KIND_RUNTIME VALUES
    (1000, 1100, 1 << 48 | (100 << 24) | 100, 1, 4, 0), (1200, 1300, 100 << 24 | 100, 2, 5, 0),
    (1400, 1500, 100 << 24 | 101, 3, 6, 0), (1600, 1700, 100 << 24 | 100, 4, 7, 2),
    (1001, 1101, 200 << 24 | 200, 1, 4, 0);
CREATE TABLE OSRT_API (start INTEGER, end INTEGER, globalTid INTEGER, nameId INTEGER);
INSERT INTO OSRT_API VALUES (7000, 8000, 100 << 24 | 101, 8);
CREATE TABLE CUDA_GPU_MEMORY_USAGE_EVENTS (start INTEGER, bytes INTEGER);
INSERT INTO CUDA_GPU_MEMORY_USAGE_EVENTS VALUES (1, 2);

-- The last three ranges never ended. nsys writes the first two of them like this.
CREATE TABLE NVTX_EVENTS (start INTEGER, end INTEGER, eventType INTEGER, category INTEGER,
    text TEXT, textId INTEGER, globalTid INTEGER, domainId INTEGER);
INSERT INTO NVTX_EVENTS VALUES
    (1, NULL, 39, NULL, 'helper', NULL, 100 << 24 | 101, 0),
    (2, NULL, 75, NULL, 'mine', NULL, 100 << 24 | 100, 1),
    (3, NULL, 33, 3, 'io', NULL, 100 << 24 | 100, 1),
    (900, 1800, 59, NULL, 'step', NULL, 100 << 24 | 100, 0),
    (950, NULL, 34, NULL, 'mark', NULL, 100 << 24 | 100, 0),
    (960, 9000, 60, 3, NULL, 9, 100 << 24 | 100, 1),
    (5009100, 5009100, 59, NULL, 'pushed', NULL, 100 << 24 | 100, 0),
    (9200, 5100000, 60, NULL, 'started', NULL, 100 << 24 | 100, 0),
    (9300, NULL, 59, NULL, 'open', NULL, 100 << 24 | 101, 0);
