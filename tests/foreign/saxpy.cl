__kernel void saxpy(float a, __global const float *x, int x_length, __global float *y, int y_length) {
    int i = get_global_id(0);
    if (i < y_length)
        y[i] = a * x[i] + y[i];
}

__kernel __attribute__((reqd_work_group_size(32, 2, 1))) void fixed(int unused) {}
__kernel void scratch(__local float *tile) {}

typedef struct { int x, y; } point;
__kernel void by_value(__global point *points, point origin) {}

typedef float real;
typedef long int64;
__kernel void widths(__global int64 *out, uchar small, uint natural, int64 wide, real half_of) {
    out[get_group_id(1) % 4] = get_num_groups(1) + small + natural + wide + (long)(2 * half_of);
}
