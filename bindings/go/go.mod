module rawclock.io/rawclock

go 1.19
