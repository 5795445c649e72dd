// SPDX-License-Identifier: GPL-2.0-only
/* The timekeeper's callback, and the work that it must defer. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/irq_work.h>
#include <linux/pvclock_gtod.h>
#include <linux/random.h>
#include <linux/sched/clock.h>
#include <linux/seqlock.h>
#include <linux/timekeeper_internal.h>
#include <linux/timekeeping.h>
#include <linux/workqueue.h>

#include "internal.h"

DECLARE_WAIT_QUEUE_HEAD(rawclock_waiters);

/*
 * The timekeeper's lock serialises the writers of @writer and of the page.
 * Readers in the kernel retry on @writer_seq, so none can hold up a tick.
 */
static struct rawclock_writer writer;
static seqcount_t writer_seq = SEQCNT_ZERO(writer_seq);
static bool stopping;

void rawclock_sample(struct clocksource *source, struct rawclock_sample *sample)
{
	sample->before = source->read(source);
	sample->ftrace = sched_clock();
	sample->perf = local_clock();
	/*
	 * Only the tracker needs the second read, and only on a counter that
	 * userspace can read. On an HPET it would take a microsecond.
	 */
	sample->after = source->vdso_clock_mode == VDSO_CLOCKMODE_NONE ?
				sample->before :
				source->read(source);
}

/* After a fault the page is not to be trusted, so ask for each clock. */
static void ask_kernel(struct rawclock_page_snapshot *snap)
{
	ktime_t mono = ktime_get();

	snap->raw = ktime_get_raw_ns();
	snap->ftrace = sched_clock();
	snap->perf = local_clock();
	snap->cycles = snap->raw;
	snap->monotonic = mono;
	snap->boottime = ktime_mono_to_any(mono, TK_OFFS_BOOT);
	snap->realtime = ktime_mono_to_any(mono, TK_OFFS_REAL);
	snap->tai = ktime_mono_to_any(mono, TK_OFFS_TAI);
}

/* Fill @copy with the page as it would be after an update at this moment. */
void rawclock_copy_now(struct rawclock_page *copy)
{
	struct rawclock_sample sample;
	struct clocksource *source;
	struct timespec64 unused;
	unsigned int seq;

	/*
	 * The vDSO learns of an update before we do. This waits for one that is
	 * under way, so our answer is no older than the caller's last.
	 */
	ktime_get_coarse_ts64(&unused);

	/* This holds off stop_machine(), under which a clocksource is replaced. */
	preempt_disable();
	do {
		seq = read_seqcount_begin(&writer_seq);
		*copy = *rawclock_page;
		source = READ_ONCE(writer.last.clocksource);
		if (source && copy->line.reason != RAWCLOCK_REASON_FAULT) {
			rawclock_sample(source, &sample);
			rawclock_snapshot_at(&writer, &sample, &copy->snapshot);
		}
	} while (read_seqcount_retry(&writer_seq, seq));
	if (copy->line.reason == RAWCLOCK_REASON_FAULT)
		ask_kernel(&copy->snapshot);
	preempt_enable();
}

/*
 * We compute the time from the timekeeper's private fields. Should a kernel
 * change what they mean, this finds out; the next update then gives up.
 */
static bool agrees_with_kernel(struct rawclock_page *copy)
{
	u64 before = ktime_get_raw_ns();

	rawclock_copy_now(copy);
	if (before <= copy->snapshot.raw &&
	    copy->snapshot.raw <= ktime_get_raw_ns())
		return true;
	WRITE_ONCE(writer.fault, "the page disagrees with ktime_get_raw()");
	return false;
}

static void log_state(const struct rawclock_page_line *line)
{
	static struct rawclock_page_line logged;

	if (line->mode == logged.mode && line->reason == logged.reason &&
	    !strcmp(line->name, logged.name))
		return;
	logged = *line;

	if (line->reason == RAWCLOCK_REASON_FAULT)
		pr_err("not ready until reloaded: %s\n",
		       READ_ONCE(writer.fault));
	else if (line->reason)
		pr_info("not ready on clocksource %s: reads take a system call\n",
			line->name);
	else
		pr_info("ready on clocksource %s\n", line->name);
}

/* Wake pollers from a worker, since userspace decides how many there are. */
static void announce(struct work_struct *work)
{
	struct rawclock_page copy;

	if (READ_ONCE(stopping))
		return;
	wake_up_interruptible_all(&rawclock_waiters);
	if (agrees_with_kernel(&copy))
		log_state(&copy.line);
}

static DECLARE_WORK(announce_work, announce);

/* Waking a worker takes locks that nest outside the timekeeper's. */
static void defer(struct irq_work *work)
{
	schedule_work(&announce_work);
}

/*
 * This runs in hard interrupt context on PREEMPT_RT too, where the irq_work
 * thread could still touch it after irq_work_sync() has returned.
 */
static struct irq_work defer_work = IRQ_WORK_INIT_HARD(defer);

static struct rawclock_base base_of(const struct tk_read_base *tkr)
{
	return (struct rawclock_base){
		.ns = tkr->base,
		.frac = tkr->xtime_nsec,
		.cycle_last = tkr->cycle_last,
		.mult = tkr->mult,
		.shift = tkr->shift,
	};
}

/*
 * Runs with interrupts off, under the timekeeper's lock and inside its
 * seqcount: no ktime_get(), no printk(). @data may be the shadow timekeeper.
 */
static int on_update(struct notifier_block *block, unsigned long was_set,
		     void *data)
{
	const struct timekeeper *tk = data;
	struct rawclock_reading now = {
		.clocksource = tk->tkr_raw.clock,
		.name = tk->tkr_raw.clock->name,
		.mask = tk->tkr_raw.mask,
		.ntp_mult = tk->tkr_mono.mult - tk->ntp_err_mult,
		.raw = base_of(&tk->tkr_raw),
		.mono = base_of(&tk->tkr_mono),
		.offs_boot = tk->offs_boot,
		.offs_real = tk->offs_real,
		.offs_tai = tk->offs_tai,
	};
	struct rawclock_sample sample;
	bool event;

	rawclock_arch_classify(&now);
	write_seqcount_begin(&writer_seq);
	rawclock_sample(now.clocksource, &sample);
	event = rawclock_update(&writer, &now, &sample);
	write_seqcount_end(&writer_seq);
	if (event)
		irq_work_queue(&defer_work);
	return NOTIFY_OK;
}

static struct notifier_block notifier = { .notifier_call = on_update };

int rawclock_hook_start(void)
{
	struct rawclock_page copy;
	int err;

	rawclock_writer_init(&writer, rawclock_page, get_random_u64());

	/* Registering makes one update, so the page is valid on return. */
	err = pvclock_gtod_register_notifier(&notifier);
	if (!err && !agrees_with_kernel(&copy)) {
		/*
		 * Registering again runs one more update, which publishes the
		 * fault before the page can be opened.
		 */
		pvclock_gtod_unregister_notifier(&notifier);
		err = pvclock_gtod_register_notifier(&notifier);
	}
	if (err)
		rawclock_hook_stop();
	return err;
}

void rawclock_hook_stop(void)
{
	/* announce() reads the clocksource, which only updates keep current. */
	WRITE_ONCE(stopping, true);
	cancel_work_sync(&announce_work);

	pvclock_gtod_unregister_notifier(&notifier);
	irq_work_sync(&defer_work);
	cancel_work_sync(&announce_work);
}
