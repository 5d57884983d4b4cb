/* The kernels of isarek.ml in plain C, whose results the others are held to on a CPU. */
#include <math.h>

// == break_escape
void break_escape(int n, int limit, int *counts) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < n; row++) {
        for (int column = 0; column < n; column++) {
            float cx = 3.0F * (float)column / (float)n - 2.0F, cy = 3.0F * (float)row / (float)n - 1.5F, x = 0, y = 0;
            int k = 0;
            for (; k < limit && x * x + y * y <= 4.0F; k++) {
                float next = x * x - y * y + cx;
                y = 2.0F * x * y + cy;
                x = next;
            }
            counts[row * n + column] = k;
        }
    }
}

// == raise_first_hit
void raise_first_hit(int n, int m, const float *lows, const float *highs, const float *points, int *hits) {
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        int k = 0;
        while (k < m && !(fabsf(2.0F * points[i] - lows[k] - highs[k]) < 0.02F))
            k++;
        hits[i] = k < m ? k : -1;
    }
}

// == break_row_search
void break_row_search(int n, const int *starts, const int *keys, int *places) {
#pragma omp parallel for
    for (int row = 0; row < n; row++) {
        int j = starts[row];
        while (j < starts[row + 1] && keys[j] >= 8)
            j++;
        places[row] = j < starts[row + 1] ? j : -1;
    }
}

// == return_guard
void return_guard(int n, const float *x, float *y) {
#pragma omp parallel for
    for (int i = 0; i < n; i++)
        y[i] = 2.0F * x[i] + 1.0F;
}

// == block_sums
void block_sums(int n, const float *x, float *sums) {
#pragma omp parallel for
    for (int block = 0; block < n / 256; block++) {
        float sum = 0;
        for (int t = 0; t < 256; t++)
            sum += x[256 * block + t];
        sums[block] = sum;
    }
}

// == block_prefixes
void block_prefixes(int n, const int *x, int *sums) {
#pragma omp parallel for
    for (int block = 0; block < n / 256; block++) {
        int sum = 0;
        for (int i = 256 * block; i < 256 * block + 256; i++) {
            sum += x[i];
            sums[i] = sum;
        }
    }
}
