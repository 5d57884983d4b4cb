/* The polynomials of Rand, from the highest term down to a closing 0. Written by tools/derive_maths.py. */
#pragma once

/* clang-format off */
static const double LOG_TAIL32[] = {
    0x1.65c682p-4, -0x1.25045ap-3, 0x1.31853cp-3, -0x1.535d3cp-3, 0x1.98d2bep-3, -0x1.00049ap-2, 0x1.5556f4p-2,
    -0x1.fffffap-2, 0,
};

static const double SIN_TAIL32[] = {
    -0x1.987abcp-13, 0x1.1104d4p-7, -0x1.55553ep-3, 0,
};

static const double COS_TAIL32[] = {
    0x1.984558p-16, -0x1.6c0444p-10, 0x1.555532p-5, -0x1p-1, 0,
};

static const double LOG_TAIL64[] = {
    0x1.acd1d2572235ap-6, -0x1.ec01a29aed0efp-5, 0x1.0b7259bfc0b9cp-4, -0x1.d12759c05918fp-5, 0x1.cf95dbc8740f8p-5,
    -0x1.fb7142cb4eb72p-5, 0x1.11db0fdb95d83p-4, -0x1.24dc856674323p-4, 0x1.3b0a8657baf0bp-4, -0x1.555069f08c34cp-4,
    0x1.745d488389bebp-4, -0x1.9999c9bdcb32p-4, 0x1.c71c71bee2ce3p-4, -0x1.fffffef04f527p-4, 0x1.249249227a2c6p-3,
    -0x1.55555556f1971p-3, 0x1.99999999a1181p-3, -0x1.fffffffffdcb9p-3, 0x1.555555555551ep-2, -0x1.0000000000003p-1, 0,
};

static const double SIN_TAIL64[] = {
    0x1.5d266d6a25e7dp-33, -0x1.ae5ce5281b153p-26, 0x1.71de337ec01a1p-19, -0x1.a01a0199bcdf6p-13, 0x1.111111110e56bp-7,
    -0x1.555555555553cp-3, 0,
};

static const double COS_TAIL64[] = {
    -0x1.8efa7b1c4c495p-37, 0x1.1ee868278575dp-29, -0x1.27e4f57c04261p-22, 0x1.a01a019871116p-16,
    -0x1.6c16c16c117d9p-10, 0x1.555555555551ep-5, -0x1p-1, 0,
};
