module bench

go 1.19

require rawclock.io/rawclock v0.0.0

replace rawclock.io/rawclock => ../../../../bindings/go
