template <typename T> __device__ void step(T a, const T *x, T *y, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length)
        y[i] = a * x[i] + y[i];
}

extern "C" __global__ void saxpy(float a, const float *x, int, float *y, int length) { step(a, x, y, length); }

__global__ void saxpy_mangled(float a, const float *x, int, float *y, int length) { step(a, x, y, length); }

namespace blas {
template <typename T> __global__ void saxpy(T a, const T *x, int, T *y, int length) { step(a, x, y, length); }
__global__ void nothing() {}
}
