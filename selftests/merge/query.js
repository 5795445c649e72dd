// SPDX-License-Identifier: GPL-2.0-only
// node query.js UI TRACE: load TRACE into the trace processor of the Perfetto UI
// in the directory UI. Then answer each line of standard input as an SQL query,
// with its rows and then a line with a full stop. Columns are joined by "|".
'use strict';
const fs = require('fs');
const path = require('path');
const readline = require('readline');
const vm = require('vm');

const [ui, trace] = process.argv.slice(2);

// From protos/perfetto/trace_processor/trace_processor.proto.
const APPEND = { method: 1, request: 101, reply: 201 };
const FINALIZE = { method: 2 };
const QUERY = { method: 3, request: 103, reply: 203 };
const [CELL_NULL, CELL_INTEGER, CELL_REAL, CELL_STRING] = [1, 2, 3, 4];

function varint(value) {
	return value < 128 ? [value] : [value & 127 | 128, ...varint(value >>> 7)];
}

function nested(number, bytes) {
	return Buffer.concat([Buffer.from([...varint(number << 3 | 2), ...varint(bytes.length)]), bytes]);
}

class Cursor {
	constructor(bytes = Buffer.alloc(0)) {
		this.bytes = bytes;
		this.at = 0;
	}

	integer() {
		let value = 0n;

		for (let shift = 0n; ; shift += 7n) {
			const byte = this.bytes[this.at++];

			value |= BigInt(byte & 127) << shift;
			if (byte < 128)
				return BigInt.asIntN(64, value);
		}
	}

	take(size) {
		this.at += size;
		return this.bytes.subarray(this.at - size, this.at);
	}
}

// The values of one field of a message that has only varints and nested bytes.
function field(message, number) {
	const cursor = new Cursor(message);
	const values = [];

	while (cursor.at < cursor.bytes.length) {
		const tag = Number(cursor.integer());
		const value = tag & 7 ? cursor.take(Number(cursor.integer())) : cursor.integer();

		if (tag >> 3 === number)
			values.push(value);
	}
	return values;
}

// The engine is written as a web worker, which is sent a port to listen on.
function startEngine() {
	const received = [];
	const port = { postMessage: bytes => received.push(Buffer.from(bytes)) };
	const load = name => fs.readFileSync(path.join(ui, path.basename(name)));

	globalThis.self = globalThis;
	globalThis.location = { href: 'file:///' };
	globalThis.importScripts = () => {};
	globalThis.WorkerGlobalScope = Object;
	globalThis.XMLHttpRequest = class {
		open(method, url) { this.response = load(url); }
		send() {}
	};
	console.warn = () => {};
	vm.runInThisContext(load('engine_bundle.js').toString());
	globalThis.onmessage({ data: port });

	return (call, argument) => {
		const parts = [Buffer.from([2 << 3, call.method])];

		if (argument)
			parts.push(nested(call.request, argument));
		port.onmessage({ data: nested(1, Buffer.concat(parts)) });
		return field(Buffer.concat(received.splice(0)), 1).flatMap(reply => field(reply, call.reply));
	};
}

function cellsOf(batch) {
	const integers = new Cursor(field(batch, 2)[0]);
	const reals = new Cursor(field(batch, 3)[0]);
	const strings = field(batch, 5).join('').split('\0').values();
	const readers = {
		[CELL_NULL]: () => 'NULL',
		[CELL_INTEGER]: () => integers.integer(),
		[CELL_REAL]: () => reals.take(8).readDoubleLE(),
		[CELL_STRING]: () => strings.next().value,
	};

	return Array.from(field(batch, 1)[0] ?? [], type => readers[type]());
}

function answer(send, sql) {
	const results = send(QUERY, nested(1, Buffer.from(sql)));
	const all = number => results.flatMap(result => field(result, number));
	const width = all(1).length;
	const cells = all(3).flatMap(cellsOf);
	const rows = all(2).map(error => `error: ${error}`);

	for (let at = 0; at < cells.length; at += width)
		rows.push(cells.slice(at, at + width).join('|'));
	return rows;
}

async function main() {
	const send = startEngine();
	const errors = [];

	// Its WebAssembly is ready after one turn of the event loop.
	await new Promise(resolve => setTimeout(resolve));
	for await (const bytes of fs.createReadStream(trace, { highWaterMark: 1 << 22 }))
		errors.push(...field(send(APPEND, bytes)[0], 2).map(error => `error: ${error}`));
	send(FINALIZE);
	for await (const sql of readline.createInterface({ input: process.stdin }))
		console.log([...errors, ...answer(send, sql), '.'].join('\n'));
}

main();
