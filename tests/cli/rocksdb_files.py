"""SSTs that RocksDB itself writes, through its C library, and TiKV's encodings done apart from brlint's."""

import ctypes
import ctypes.util
import functools
import struct

from backup_builder import varint
from harness import skip_for_missing


@functools.cache
def rocksdb():
    return ctypes.CDLL(ctypes.util.find_library("rocksdb") or skip_for_missing("rocksdb-tools"))


def call(name, *arguments, can_fail=False):
    function = getattr(rocksdb(), f"rocksdb_{name}")
    function.restype = ctypes.c_void_p
    error = ctypes.c_char_p()
    result = function(*arguments, *([ctypes.byref(error)] if can_fail else []))
    assert not error.value, error.value
    return ctypes.c_void_p(result)


def write_sst(path, entries, options):
    """`options` is in RocksDB's own syntax. An entry with no value is a deletion."""
    settings = call("options_create")
    call("get_options_from_string", call("options_create"), options.encode(), settings, can_fail=True)
    writer = call("sstfilewriter_create", call("envoptions_create"), settings)
    call("sstfilewriter_open", writer, bytes(path), can_fail=True)
    for entry in entries:
        sized = [item for part in entry for item in (part, ctypes.c_size_t(len(part)))]
        call("sstfilewriter_put" if len(entry) == 2 else "sstfilewriter_delete", writer, *sized, can_fail=True)
    call("sstfilewriter_finish", writer, can_fail=True)
    call("sstfilewriter_destroy", writer)


@functools.cache
def crc64_of_byte(crc):
    for _ in range(8):
        crc = crc >> 1 ^ (0xC96C5795D7870F42 if crc & 1 else 0)
    return crc


def totals(pairs):
    """crc64xor, total_kvs and total_bytes."""
    crc64xor, ones = 0, 2**64 - 1
    for key, value in pairs:
        crc = ones
        for byte in key + value:
            crc = crc >> 8 ^ crc64_of_byte((crc ^ byte) & 255)
        crc64xor ^= crc ^ ones
    return crc64xor, len(pairs), sum(len(key + value) for key, value in pairs)


def row_key(table_id, handle):
    return b"t" + struct.pack(">Q", table_id | 1 << 63) + b"_r" + struct.pack(">Q", handle | 1 << 63)


def stored_key(key, timestamp=9):
    groups = (key[at : at + 8] for at in range(0, len(key) + 1, 8))
    encoded = b"".join(group.ljust(8, b"\0") + bytes([247 + len(group)]) for group in groups)
    return b"z" + encoded + struct.pack(">q", ~timestamp)


def write_record(kind, value=None):
    return kind + varint(2**58) + (b"" if value is None else b"v" + bytes([len(value)]) + value)
