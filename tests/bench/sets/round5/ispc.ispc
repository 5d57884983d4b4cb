// ISPC: `foreach` for the lanes, `launch` for the cores.
#define TASKS 32
#define FROM(n) ((uniform int)((uniform int64)(n) * taskIndex / taskCount))
#define UPTO(n) ((uniform int)((uniform int64)(n) * (taskIndex + 1) / taskCount))
#define EACH_ROW(y, first, n) for (Int y = first + FROM(n); y < first + UPTO(n); y++)
#define IN(type) const uniform type *uniform
#define OUT(type) uniform type *uniform
typedef uniform int Int;

// == bilateral
static task void bilateral_task(Int w, Int h, IN(float) source, OUT(float) out) {
    EACH_ROW(y, 0, h) foreach (x = 0 ... w) {
        float centre = source[y * w + x], sum = 0, total = 0;
        for (Int dy = max(-2, -y); dy <= min(2, h - 1 - y); dy++)
            for (Int dx = -2; dx <= 2; dx++)
                if (x + dx >= 0 && x + dx < w) {
                    float value = source[(y + dy) * w + x + dx];
                    float weight = exp(-0.125 * (dx * dx + dy * dy) - 8 * (value - centre) * (value - centre));
                    sum += weight * value;
                    total += weight;
                }
        out[y * w + x] = sum / total;
    }
}
export void bilateral(Int w, Int h, IN(float) source, OUT(float) out) { launch[TASKS] bilateral_task(w, h, source, out); }

// == wavelet
static task void wavelet_task(Int w, Int h, IN(int) source, OUT(int) out) {
    EACH_ROW(y, 0, h) {
        IN(int) row = source + y * w;
        OUT(int) smooth = out + y * w;
        OUT(int) detail = smooth + w / 2;
        foreach (k = 0 ... w / 2 - 1) detail[k] = row[2 * k + 1] - ((row[2 * k] + row[2 * k + 2]) >> 1);
        detail[w / 2 - 1] = row[w - 1] - row[w - 2];
        smooth[0] = row[0] + ((2 * detail[0] + 2) >> 2);
        foreach (k = 1 ... w / 2) smooth[k] = row[2 * k] + ((detail[k - 1] + detail[k] + 2) >> 2);
    }
}
export void wavelet(Int w, Int h, IN(int) source, OUT(int) out) { launch[TASKS] wavelet_task(w, h, source, out); }

// == chacha
#define STEP(a, b, d, bits) s[a] += s[b]; s[d] ^= s[a]; s[d] = s[d] << bits | s[d] >> (32 - bits);
#define QUARTER(a, b, c, d) { STEP(a, b, d, 16) STEP(c, d, b, 12) STEP(a, b, d, 8) STEP(c, d, b, 7) }
static task void chacha_task(Int n, IN(int) key, IN(int) plain, OUT(int) out) {
    foreach (i = FROM(n) ... UPTO(n)) {
        unsigned int s[16];
        for (Int k = 0; k < 16; k++) s[k] = k == 12 ? i : key[k];
        for (Int pass = 0; pass < 4; pass++) {
            for (Int k = 0; k < 4; k++) QUARTER(k, 4 + k, 8 + k, 12 + k)
            for (Int k = 0; k < 4; k++) QUARTER(k, 4 + (k + 1) % 4, 8 + (k + 2) % 4, 12 + (k + 3) % 4)
        }
        for (Int k = 0; k < 16; k++) out[16 * i + k] = plain[16 * i + k] ^ (s[k] + (k == 12 ? i : key[k]));
    }
}
export void chacha(Int n, IN(int) key, IN(int) plain, OUT(int) out) { launch[TASKS] chacha_task(n, key, plain, out); }

// == binomial
// An option in each lane.
static task void binomial_task(Int n, IN(float) strikes, IN(float) moves, OUT(float) prices) {
    foreach (option = FROM(n) ... UPTO(n)) {
        float values[256], spots[256], strike = strikes[option], move = moves[option];
        float up = exp(move);
        float rise = (1.0002 - 1 / up) / (up - 1 / up);
        float if_up = rise / 1.0002, if_down = (1 - rise) / 1.0002;
        for (Int t = 0; t < 256; t++) {
            spots[t] = exp(move * (2 * t - 255));
            values[t] = max(strike - spots[t], 0.0f);
        }
        for (Int step = 254; step >= 0; step--)
            for (Int t = 0; t <= step; t++) {
                spots[t] *= up;
                values[t] = max(if_up * values[t + 1] + if_down * values[t], strike - spots[t]);
            }
        prices[option] = values[0];
    }
}
export void binomial(Int n, IN(float) strikes, IN(float) moves, OUT(float) prices) {
    launch[TASKS] binomial_task(n, strikes, moves, prices);
}

// == components
static task void components_task(Int m, IN(int) tails, IN(int) heads, IN(int) labels, OUT(int) next) {
    foreach (e = FROM(m) ... UPTO(m)) {
        int u = tails[e], v = heads[e];
        int place = labels[u] < labels[v] ? v : u, least = min(labels[u], labels[v]);
        if (least < next[place]) atomic_min_global(&next[place], least);
    }
}
export void components(Int n, Int m, IN(int) tails, IN(int) heads, IN(int) labels, OUT(int) next) {
    foreach (i = 0 ... n) next[i] = labels[i];
    launch[TASKS] components_task(m, tails, heads, labels, next);
}
