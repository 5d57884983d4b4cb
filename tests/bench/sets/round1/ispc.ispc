// ISPC: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;
typedef unsigned int8 byte;

// == sobel
static task void sobel_task(Int w, Int h, IN(byte) src, OUT(byte) dst) {
    EACH_ROW(y, 1, h - 2) {
        IN(byte) up = src + (y - 1) * w;
        IN(byte) row = up + w;
        IN(byte) down = row + w;
        dst[y * w] = dst[y * w + w - 1] = 0;
        foreach (x = 1 ... w - 1) {
            int a = up[x - 1], b = up[x], c = up[x + 1], d = row[x - 1], e = row[x + 1];
            int f = down[x - 1], g = down[x], i = down[x + 1];
            int gx = c + 2 * e + i - a - 2 * d - f, gy = f + 2 * g + i - a - 2 * b - c;
            dst[y * w + x] = min(255, (int)(0.5f * sqrt((float)(gx * gx + gy * gy))));
        }
    }
}
export void sobel(Int w, Int h, IN(byte) src, OUT(byte) dst) {
    foreach (x = 0 ... w) dst[x] = dst[(h - 1) * w + x] = 0;
    launch[TASKS] sobel_task(w, h, src, dst);
}

// == cell_list
static task void cell_list_task(Int n, Int side, IN(int) starts, IN(float) xs, IN(float) ys, IN(float) zs,
                                OUT(float) forces) {
    EACH_ROW(i, 0, n) {
        uniform float x = xs[i], y = ys[i], z = zs[i];
        Int cx = (Int)x, cy = (Int)y, cz = (Int)z;
        float fx = 0, fy = 0, fz = 0;
        for (Int nz = max(0, cz - 1); nz <= min(side - 1, cz + 1); nz++)
            for (Int ny = max(0, cy - 1); ny <= min(side - 1, cy + 1); ny++) {
                IN(int) row = starts + (nz * side + ny) * side;
                foreach (j = row[max(0, cx - 1)] ... row[min(side, cx + 2)]) {
                    float dx = x - xs[j], dy = y - ys[j], dz = z - zs[j];
                    float square = dx * dx + dy * dy + dz * dz;
                    if (square < 1 && square > 0) {
                        float push = 1 / sqrt(square) - 1;
                        fx += push * dx; fy += push * dy; fz += push * dz;
                    }
                }
            }
        forces[3 * i] = reduce_add(fx); forces[3 * i + 1] = reduce_add(fy); forces[3 * i + 2] = reduce_add(fz);
    }
}
export void cell_list(Int n, Int side, IN(int) starts, IN(float) xs, IN(float) ys, IN(float) zs, OUT(float) forces) {
    launch[TASKS] cell_list_task(n, side, starts, xs, ys, zs, forces);
}

// == dct8
static task void dct8_task(Int w, Int h, IN(float) basis, IN(float) src, OUT(float) dst) {
    uniform float transposed[64], rows[64];
    for (Int i = 0; i < 64; i++) transposed[i % 8 * 8 + i / 8] = basis[i];
    EACH_ROW(band, 0, h / 8) for (Int left = 0; left < w; left += 8) {
        Int corner = band * 8 * w + left;
        for (Int y = 0; y < 8; y++) foreach (u = 0 ... 8) {
            float sum = 0;
            for (Int x = 0; x < 8; x++) sum += transposed[x * 8 + u] * src[corner + y * w + x];
            rows[y * 8 + u] = sum;
        }
        for (Int v = 0; v < 8; v++) foreach (u = 0 ... 8) {
            float sum = 0;
            for (Int y = 0; y < 8; y++) sum += basis[v * 8 + y] * rows[y * 8 + u];
            dst[corner + v * w + u] = sum;
        }
    }
}
export void dct8(Int w, Int h, IN(float) basis, IN(float) src, OUT(float) dst) {
    launch[TASKS] dct8_task(w, h, basis, src, dst);
}

// == fft512
// A lane for each butterfly of one signal.
static task void fft512_task(Int count, IN(float) twiddles, IN(float) src, OUT(float) dst) {
    uniform float work[2][1024];
    EACH_ROW(signal, 0, count) for (Int stage = 0; stage < 9; stage++) {
        const uniform float *uniform from = work[stage & 1];
        uniform float *uniform to = work[~stage & 1];
        if (stage == 0) from = src + signal * 1024;
        if (stage == 8) to = dst + signal * 1024;
        Int span = 1 << stage;
        foreach (t = 0 ... 256) {
            int k = t & (span - 1);
            int j = (t - k) * 2 + k;
            float wr = twiddles[k << (8 - stage)], wi = twiddles[256 + (k << (8 - stage))];
            float ar = from[t], ai = from[t + 512];
            float br = wr * from[t + 256] - wi * from[t + 768], bi = wr * from[t + 768] + wi * from[t + 256];
            if (span >= programCount) {
                Int first = extract(j, 0);
                to[first + programIndex] = ar + br; to[first + 512 + programIndex] = ai + bi;
                to[first + span + programIndex] = ar - br; to[first + span + 512 + programIndex] = ai - bi;
            } else {
                to[j] = ar + br; to[j + 512] = ai + bi;
                to[j + span] = ar - br; to[j + span + 512] = ai - bi;
            }
        }
    }
}
export void fft512(Int count, IN(float) twiddles, IN(float) src, OUT(float) dst) {
    launch[TASKS] fft512_task(count, twiddles, src, dst);
}

// == hough
static task void hough_task(Int n, Int angles, Int radii, IN(int) cosines, IN(int) sines, IN(int) xs, IN(int) ys,
                            OUT(int) votes) {
    uniform int places[256];
    EACH_ROW(a, 0, angles) {
        foreach (r = 0 ... radii) votes[a * radii + r] = 0;
        for (Int first = 0; first < n; first += 256) {
            Int size = min(256, n - first);
            foreach (i = 0 ... size)
                places[i] = a * radii + radii / 2 + ((xs[first + i] * cosines[a] + ys[first + i] * sines[a]) >> 10);
            for (Int i = 0; i < size; i++) votes[places[i]]++;
        }
    }
}
export void hough(Int n, Int angles, Int radii, IN(int) cosines, IN(int) sines, IN(int) xs, IN(int) ys,
                  OUT(int) votes) {
    launch[TASKS] hough_task(n, angles, radii, cosines, sines, xs, ys, votes);
}
