"""Where things lie in memory.

In order: a few fixed words, the memos' buckets and entries, static data, and the heap. Every field
and item takes one word. A reference is an address in the low half of its word, and None is 0.
"""

WORD = 8

# A list is a header of three half-words. At first its items follow directly.
ITEMS, LENGTH, CAPACITY, HEADER = 0, 4, 8, 16

# The first HEADER bytes stay zero, so None reads as an empty list.
STOP = 16  # Set from outside, to interrupt.
RESULT = 24
HEAP = 32  # Where the heap starts. The arguments are there.
SURVIVORS = 40  # How many bytes the last tidying kept.
KEPT = 48  # How many bytes the memos' entries take.
FAULT = 56  # One word for each of FAULT_FIELDS.
FAULT_FIELDS = ("kind", "first", "second", "third")

BUCKETS, BUCKET_BITS = 128, 18
ENTRIES = BUCKETS + (4 << BUCKET_BITS)
STATIC = 24 << 20  # From 32 MB on, wasmtime checks each load that has the address as its offset.
MOST_BYTES = 512 << 20
