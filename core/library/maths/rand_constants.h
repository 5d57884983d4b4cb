/* The polynomials of Rand.normal, lowest term first. Written by tools/derive_maths.py. */
#pragma once

/* clang-format off */
static const float LOG_TAIL[] = {
    -0x1.fffffap-2f,
    0x1.5556f4p-2f,
    -0x1.00049ap-2f,
    0x1.98d2bep-3f,
    -0x1.535d3cp-3f,
    0x1.31853cp-3f,
    -0x1.25045ap-3f,
    0x1.65c682p-4f,
};

static const float SIN_TAIL[] = {
    -0x1.55553ep-3f,
    0x1.1104d4p-7f,
    -0x1.987abcp-13f,
};

static const float COS_TAIL[] = {
    -0x1p-1f,
    0x1.555532p-5f,
    -0x1.6c0444p-10f,
    0x1.984558p-16f,
};
