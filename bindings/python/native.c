// SPDX-License-Identifier: MIT
/*
 * rawclock._native: the class Clock, and the conversion of buffers. The classes
 * of plain values are written in Python, in rawclock/__init__.py.
 *
 * A read keeps the GIL, which costs less than to release it, and which keeps
 * another thread from closing the handle meanwhile.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdbool.h>

#include "rawclock.h"

struct clock_object {
	PyObject base;
	struct rawclock *handle; /* NULL once closed */
};

/* OSError chooses the subclass for @error. @why may hold any path's bytes. */
static PyObject *raise_os_error(int error, const char *why)
{
	PyObject *exception = PyObject_CallFunction(
		PyExc_OSError, "iN", error, PyUnicode_DecodeFSDefault(why));

	if (exception) {
		PyErr_SetObject(PyExceptionInstance_Class(exception),
				exception);
		Py_DECREF(exception);
	}
	return NULL;
}

/* Whether a call of the library has failed. If so, this raises its error. */
static bool failed(int result)
{
	if (result)
		raise_os_error(-result, rawclock_strerror(result));
	return result;
}

static struct rawclock *handle_of(PyObject *self)
{
	struct rawclock *handle = ((struct clock_object *)self)->handle;

	if (!handle)
		PyErr_SetString(PyExc_ValueError, "the clock is closed");
	return handle;
}

/* One of the classes in rawclock/__init__.py. */
static PyObject *find_class(const char *name)
{
	PyObject *package = PyImport_ImportModule("rawclock");
	PyObject *type = package ? PyObject_GetAttrString(package, name) : NULL;

	Py_XDECREF(package);
	return type;
}

/* Call such a class, and drop @arguments. */
static PyObject *construct(const char *name, PyObject *arguments)
{
	PyObject *type = arguments ? find_class(name) : NULL;
	PyObject *result = type ? PyObject_CallObject(type, arguments) : NULL;

	Py_XDECREF(type);
	Py_XDECREF(arguments);
	return result;
}

static PyObject *new_line(const struct rawclock_line *line)
{
	return construct("Line",
			 Py_BuildValue("kkkIII", line->generation, line->cycles,
				       line->ns, line->mult, line->shift,
				       line->frac));
}

static bool has_clock(const struct rawclock_snapshot *snap, int domain)
{
	return !(domain == RAWCLOCK_PERF &&
		 snap->flags & RAWCLOCK_SNAPSHOT_NO_PERF) &&
	       !(domain == RAWCLOCK_FTRACE &&
		 snap->flags & RAWCLOCK_SNAPSHOT_NO_FTRACE);
}

static PyObject *new_times(const struct rawclock_snapshot *snap)
{
	PyObject *times = construct("_Times", PyTuple_New(0));

	for (int domain = 0; times && domain <= RAWCLOCK_FTRACE; domain++) {
		PyObject *key, *value;

		if (!has_clock(snap, domain))
			continue;
		key = construct("Domain", Py_BuildValue("(i)", domain));
		value = key ? PyLong_FromUnsignedLong(snap->ns[domain]) : NULL;
		if (!value || PyDict_SetItem(times, key, value))
			Py_CLEAR(times);
		Py_XDECREF(key);
		Py_XDECREF(value);
	}
	return times;
}

static PyObject *new_snapshot(const struct rawclock_snapshot *snap)
{
	bool partial = has_clock(snap, RAWCLOCK_PERF) !=
		       has_clock(snap, RAWCLOCK_FTRACE);
	uint32_t error = partial ? snap->partial_error : snap->sched_error;

	return construct(
		"Snapshot",
		Py_BuildValue("kkNkkkkkkkNN", snap->generation, snap->cycles,
			      new_times(snap), snap->raw_rate, snap->mono_rate,
			      snap->events, snap->event_raw, snap->steps,
			      snap->step_raw, snap->sched_generation,
			      Py_BuildValue(error == RAWCLOCK_UNBOUNDED ? "" :
									  "I",
					    error),
			      PyBool_FromLong(snap->flags &
					      RAWCLOCK_SNAPSHOT_INEXACT)));
}

static PyObject *clock_new(PyTypeObject *type, PyObject *args, PyObject *kwargs)
{
	char *names[] = { "path", "fallback", "saved", NULL };
	PyObject *name = Py_None, *encoded = NULL, *self;
	int fallback = 0, saved = 0;
	struct rawclock *handle;
	const char *path;
	char why[PATH_MAX + 512];

	if (!PyArg_ParseTupleAndKeywords(args, kwargs, "|O$pp:Clock", names,
					 &name, &fallback, &saved) ||
	    (name != Py_None && !PyUnicode_FSConverter(name, &encoded)))
		return NULL;
	path = encoded ? PyBytes_AS_STRING(encoded) : NULL;
	handle = rawclock_open(path, (fallback ? RAWCLOCK_OPEN_FALLBACK : 0) |
					     (saved ? RAWCLOCK_OPEN_SAVED : 0));
	if (handle)
		self = type->tp_alloc(type, 0);
	else
		self = raise_os_error(errno, rawclock_explain(path, errno, why,
							      sizeof(why)));
	if (self)
		((struct clock_object *)self)->handle = handle;
	else
		rawclock_close(handle);
	Py_XDECREF(encoded);
	return self;
}

static void clock_dealloc(PyObject *self)
{
	rawclock_close(((struct clock_object *)self)->handle);
	Py_TYPE(self)->tp_free(self);
}

static PyObject *clock_close(PyObject *self, PyObject *unused)
{
	struct clock_object *object = (struct clock_object *)self;

	rawclock_close(object->handle);
	object->handle = NULL;
	Py_RETURN_NONE;
}

static PyObject *clock_enter(PyObject *self, PyObject *unused)
{
	return handle_of(self) ? Py_BuildValue("O", self) : NULL;
}

RAWCLOCK_HOT PyObject *read_time(PyObject *self, enum rawclock_domain domain,
				 bool ordered)
{
	struct rawclock *handle = handle_of(self);
	uint64_t ns;

	if (!handle ||
	    failed(ordered ? rawclock_gettime(handle, domain, &ns) :
			     rawclock_gettime_relaxed(handle, domain, &ns)))
		return NULL;
	return PyLong_FromUnsignedLong(ns);
}

static PyObject *clock_now(PyObject *self, PyObject *unused)
{
	return read_time(self, RAWCLOCK_RAW, true);
}

static PyObject *clock_now_relaxed(PyObject *self, PyObject *unused)
{
	return read_time(self, RAWCLOCK_RAW, false);
}

/* A plain number may be one of the system's clock ids, which mean other clocks. */
static bool is_domain(PyObject *argument)
{
	static PyObject *domain_type;
	PyObject *type = (PyObject *)Py_TYPE(argument);

	if (!domain_type)
		domain_type = find_class("Domain");
	if (domain_type && type != domain_type)
		PyErr_Format(PyExc_TypeError, "%R is not a rawclock.Domain",
			     argument);
	return type == domain_type;
}

static PyObject *read_domain(PyObject *self, PyObject *argument, bool ordered)
{
	if (!is_domain(argument))
		return NULL;
	return read_time(self, PyLong_AsLong(argument), ordered);
}

static PyObject *clock_time(PyObject *self, PyObject *domain)
{
	return read_domain(self, domain, true);
}

static PyObject *clock_time_relaxed(PyObject *self, PyObject *domain)
{
	return read_domain(self, domain, false);
}

static PyObject *read_counter(PyObject *self, bool ordered)
{
	struct rawclock *handle = handle_of(self);
	uint64_t cycles, generation;

	if (!handle ||
	    failed(ordered ? rawclock_counter(handle, &cycles, &generation) :
			     rawclock_counter_relaxed(handle, &cycles,
						      &generation)))
		return NULL;
	return Py_BuildValue("kk", cycles, generation);
}

static PyObject *clock_counter(PyObject *self, PyObject *unused)
{
	return read_counter(self, true);
}

static PyObject *clock_counter_relaxed(PyObject *self, PyObject *unused)
{
	return read_counter(self, false);
}

static PyObject *clock_line(PyObject *self, PyObject *unused)
{
	struct rawclock *handle = handle_of(self);
	struct rawclock_line line;

	if (!handle || failed(rawclock_line_get(handle, &line)))
		return NULL;
	return new_line(&line);
}

static PyObject *clock_latest_snapshot(PyObject *self, PyObject *unused)
{
	struct rawclock *handle = handle_of(self);
	struct rawclock_snapshot snap;

	if (!handle || failed(rawclock_snapshot_latest(handle, &snap)))
		return NULL;
	return new_snapshot(&snap);
}

static PyObject *clock_fresh_snapshot(PyObject *self, PyObject *unused)
{
	struct rawclock *handle = handle_of(self);
	struct rawclock_snapshot snap;
	struct rawclock_line line;
	PyObject *first;

	if (!handle || failed(rawclock_snapshot_fresh(handle, &snap, &line)))
		return NULL;
	first = new_snapshot(&snap);
	return first ? Py_BuildValue("NN", first, new_line(&line)) : NULL;
}

static PyObject *clock_source(PyObject *self, PyObject *unused)
{
	struct rawclock *handle = handle_of(self);

	if (!handle)
		return NULL;
	return construct("Source",
			 Py_BuildValue("(i)", rawclock_source(handle)));
}

/* help() and inspect find a signature at the start of a docstring. */
#define METHOD(name, function, flags, parameters, text)             \
	{                                                           \
		name, function, flags,                              \
			name "($self, " parameters ")\n--\n\n" text \
	}

static PyMethodDef clock_methods[] = {
	METHOD("now", clock_now, METH_NOARGS, "/",
	       "Return the host's raw time, which never goes backwards."),
	METHOD("now_relaxed", clock_now_relaxed, METH_NOARGS, "/",
	       "As now(), but the CPU may read the counter a little early."),
	METHOD("gettime", clock_time, METH_O, "domain, /",
	       "Return the time of one of the host's clocks."),
	METHOD("gettime_relaxed", clock_time_relaxed, METH_O, "domain, /",
	       "As gettime(), but the CPU may read the counter a little early."),
	METHOD("counter", clock_counter, METH_NOARGS, "/",
	       "Return the counter, and the generation of the Line that converts it."),
	METHOD("counter_relaxed", clock_counter_relaxed, METH_NOARGS, "/",
	       "As counter(), but the CPU may read it a little early."),
	METHOD("line", clock_line, METH_NOARGS, "/",
	       "Return the current Line. Call this whenever the generation changes."),
	METHOD("latest_snapshot", clock_latest_snapshot, METH_NOARGS, "/",
	       "Return the latest update's Snapshot, which may be minutes old."),
	METHOD("fresh_snapshot", clock_fresh_snapshot, METH_NOARGS, "/",
	       "Return a Snapshot of this moment, and the Line of its generation."),
	METHOD("source", clock_source, METH_NOARGS, "/",
	       "Return the Source from which now() would get its time."),
	METHOD("close", clock_close, METH_NOARGS, "/",
	       "Release the page. Later reads raise ValueError."),
	METHOD("__enter__", clock_enter, METH_NOARGS, "/", "Return the clock."),
	METHOD("__exit__", clock_close, METH_VARARGS, "/, *exception",
	       "Close the clock."),
	{ 0 },
};

static PyTypeObject clock_type = {
	.ob_base = { PyObject_HEAD_INIT(NULL) 0 },
	.tp_name = "rawclock.Clock",
	.tp_basicsize = sizeof(struct clock_object),
	.tp_flags = Py_TPFLAGS_DEFAULT,
	.tp_new = clock_new,
	.tp_dealloc = clock_dealloc,
	.tp_methods = clock_methods,
	.tp_doc =
		"Clock(path=None, *, fallback=False, saved=False)\n--\n\n"
		"Open the page at path, at $RAWCLOCK_PATH, or at a standard path.\n\n"
		"With fallback, use this process's own CLOCK_MONOTONIC_RAW if no page\n"
		"exists. With saved, accept a saved copy of a page. Failures, here and\n"
		"in the methods, raise OSError with the errno of rawclock_open(3) or\n"
		"rawclock_gettime(3).",
};

/* The copy gathers strided and unaligned values, to convert them in place. */
static PyObject *convert(PyObject *module, PyObject *args)
{
	struct rawclock_line line = { 0 };
	Py_buffer cycles, times;
	PyObject *source;
	bool copied = false;

	if (!PyArg_ParseTuple(args, "(kkIII)Ow*", &line.cycles, &line.ns,
			      &line.mult, &line.shift, &line.frac, &source,
			      &times))
		return NULL;
	if (!failed(rawclock_line_check(&line)) &&
	    !PyObject_GetBuffer(source, &cycles, PyBUF_FULL_RO)) {
		copied = !PyBuffer_ToContiguous(times.buf, &cycles, times.len,
						'C');
		PyBuffer_Release(&cycles);
	}
	if (copied) {
		PyThreadState *state = PyEval_SaveThread();

		rawclock_line_to_ns_array(&line, times.buf, times.buf,
					  times.len / sizeof(uint64_t));
		PyEval_RestoreThread(state);
	}
	PyBuffer_Release(&times);
	return copied ? Py_BuildValue("") : NULL;
}

static PyMethodDef functions[] = {
	{ "convert", convert, METH_VARARGS,
	  "convert(line, cycles, times, /)\n--\n\nFor Line.to_ns_array()." },
	{ 0 },
};

static PyModuleDef definition = {
	.m_base = PyModuleDef_HEAD_INIT,
	.m_name = "rawclock._native",
	.m_size = -1,
	.m_methods = functions,
};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void)
{
	PyObject *module = PyModule_Create(&definition);

	if (module && (PyModule_AddType(module, &clock_type) ||
		       PyModule_AddStringConstant(module, "__version__",
						  RAWCLOCK_VERSION)))
		Py_CLEAR(module);
	return module;
}
