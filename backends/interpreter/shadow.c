/* Each access is compared with at most two earlier ones of each sort, so it takes constant time and memory. */
#include "backends/interpreter/shadow.h"

static inline bool is_empty(const Shadow *shadow, const History *history, Moment now) {
    return shadow->is_per_block ? history->block != now.block : history->block == 0;
}

static inline bool find_unordered(const Shadow *shadow, const History *history, Moment now, Touch touch, Rival *rival) {
    if (is_empty(shadow, history, now))
        return false;
    bool is_same_block = history->block == now.block;
    Touch other = is_same_block && history->first.thread == touch.thread ? history->second : history->first;
    if (is_same_block && (history->phase != now.phase || other.thread == touch.thread))
        return false;
    *rival = (Rival){history->block, other};
    return true;
}

/* An earlier block's access is unordered with all that is still to come, so nothing replaces it. */
static inline void remember(const Shadow *shadow, History *history, Moment now, Touch touch, bool changes_value) {
    if (is_empty(shadow, history, now)) {
        *history = (History){.block = now.block, .phase = now.phase, .first = touch, .second = touch};
    } else if (history->block == now.block && history->phase != now.phase) {
        history->phase = now.phase;
        history->differs_in_phase = false;
        history->differs_in_block |= changes_value;
        history->first = history->second = touch;
    } else if (history->block == now.block) {
        history->differs_in_phase |= changes_value;
        history->differs_in_block |= changes_value;
        if (history->first.thread != touch.thread)
            history->second = touch;
    }
}

bool shadow_read(const Shadow *shadow, size_t scalar, Moment now, Touch touch, Rival *rival) {
    if (find_unordered(shadow, &shadow->writes[scalar], now, touch, rival))
        return false;
    remember(shadow, &shadow->reads[scalar], now, touch, false);
    return true;
}

bool shadow_write(const Shadow *shadow, size_t scalar, Moment now, Touch touch, bool changes_value, Rival *rival) {
    History *writes = &shadow->writes[scalar];
    bool differs = changes_value || (writes->block == now.block ? writes->differs_in_phase : writes->differs_in_block);
    if (differs && find_unordered(shadow, writes, now, touch, rival))
        return false;
    if (shadow->reads && find_unordered(shadow, &shadow->reads[scalar], now, touch, rival))
        return false;
    remember(shadow, writes, now, touch, changes_value);
    return true;
}
