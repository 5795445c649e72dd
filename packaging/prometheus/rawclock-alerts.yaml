# SPDX-License-Identifier: MIT
# Example alerts on the metrics of `rawclock status --prometheus`.
groups:
  - name: rawclock
    rules:
      - alert: RawclockDown
        expr: rawclock_up == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "Containers on {{ $labels.instance }} do not get the host's raw clock."
      - alert: RawclockSlow
        expr: rawclock_ready == 0 and rawclock_up == 1
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "Each read of the clock on {{ $labels.instance }} is a system call."
      # A publisher that may read neither clock has no bound, and no offset for them.
      - alert: RawclockPerfClockUncertain
        expr: >-
          rawclock_sched_error_seconds > 10e-6
          and ignoring (clock) rawclock_offset_seconds{clock="perf"}
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: "perf's times on {{ $labels.instance }} convert with a wide bound, or none."
      - alert: RawclockStepped
        expr: increase(rawclock_steps_total[10m]) > 0
        labels:
          severity: info
        annotations:
          summary: "A clock on {{ $labels.instance }} was stepped, or its counter has changed."
      - alert: RawclockFinding
        expr: rawclock_finding_info
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "On {{ $labels.instance }}: {{ $labels.finding }}"
          description: "To fix it: {{ $labels.fix }}"
      - alert: RawclockRecorderDown
        expr: rawclock_recorder_up == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Nothing records clock logs on {{ $labels.instance }}."
      # A collector goes on serving its last file after the timer has stopped.
      - alert: RawclockMetricsStale
        expr: time() - rawclock_status_timestamp_seconds > 300
        labels:
          severity: warning
        annotations:
          summary: "rawclock's metrics on {{ $labels.instance }} are no longer written."
      # No alert above can fire without its metric. A host that is down has its own.
      - alert: RawclockMetricsGone
        expr: >-
          (last_over_time(rawclock_up[1d]) unless rawclock_up)
          and on (instance) up == 1
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.instance }} no longer has rawclock's metrics."
      - alert: RawclockRecorderGone
        expr: >-
          (last_over_time(rawclock_recorder_up[1d]) unless rawclock_recorder_up)
          and rawclock_up
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "The folder of clock logs on {{ $labels.instance }} has gone."
