/* The basic clock module (SLAU049, chapter 4), and the core's current, which follows from it. */
#include "core/random.h"
#include "msp430/mcu.h"

enum { DCOCTL = 0x56, BCSCTL1 = 0x57, BCSCTL2 = 0x58 };
enum { SMCLK_FROM_XT2 = 0x08, MCLK_FROM_CRYSTAL = 0xC0, MAX_SLIP_CYCLES = 2 };

/* The modulator takes `mixed` of every 32 periods from the next tap; this is their mean. */
static Time dco_period(const Mcu *mcu) {
    const MspClocks *clocks = &mcu->clocks;
    int tap = BYTE_REGISTER(mcu, DCOCTL) >> 5,
        mixed = tap < 7 ? BYTE_REGISTER(mcu, DCOCTL) & 31 : 0;
    double hz =
        clocks->range_hz[BYTE_REGISTER(mcu, BCSCTL1) & 7] * pow(clocks->step_ratio, tap - 3);
    return time_from_seconds((32 - mixed + mixed / clocks->step_ratio) / (32 * hz));
}

static double core_current(const Mcu *mcu) {
    const MspClocks *clocks = &mcu->clocks;
    if (!(clocks->mode & SR_CPUOFF)) return mcu->active_a_per_hz * SECOND / (double)clocks->mclk;
    if (clocks->smclk) return mcu->lpm2_a + mcu->lpm0_a_per_hz * SECOND / (double)clocks->dco;
    if (!(clocks->mode & SR_SCG0)) return mcu->lpm2_a;
    return clocks->aclk ? mcu->lpm3_a : mcu->lpm4_a;
}

/* The board has no second crystal: MCLK then falls back on the DCO, and SMCLK stops. */
static void distribute(Mcu *mcu) {
    MspClocks *clocks = &mcu->clocks;
    uint8_t select = BYTE_REGISTER(mcu, BCSCTL2);
    bool from_crystal = (select & MCLK_FROM_CRYSTAL) == MCLK_FROM_CRYSTAL;
    msp_count_sleep(mcu);
    clocks->mclk = (from_crystal ? clocks->crystal : clocks->dco) << (select >> 4 & 3);
    clocks->aclk = clocks->crystal << (BYTE_REGISTER(mcu, BCSCTL1) >> 4 & 3);
    clocks->smclk = clocks->dco << (select >> 1 & 3);
    if (clocks->mode & SR_OSCOFF) clocks->aclk = 0;
    if (clocks->mode & SR_SCG1 || select & SMCLK_FROM_XT2) clocks->smclk = 0;
    for (unsigned i = 0; i < 2; i++) {
        msp_timer_retime(&mcu->timers[i]);
        msp_usart_retime(&mcu->usarts[i]);
    }
    msp_adc_retime(mcu);
    msp_watchdog_retime(mcu);
    node_draw(mcu->node, mcu->device, core_current(mcu));
}

/* A step of the DCO moves Contiki's calibration count by about 3, yet its loop waits for an exact
   match. Jitter ends that loop on a real chip; here the DCO slips a little at each step. */
void msp_clocks_write(Mcu *mcu, unsigned address, uint8_t value) {
    MspClocks *clocks = &mcu->clocks;
    BYTE_REGISTER(mcu, address) = value;
    Time period = dco_period(mcu);
    if (period != clocks->dco) {
        double share = 2 * random_uniform(&clocks->dco_random) - 1;
        clocks->dco_slip = (Time)(share * MAX_SLIP_CYCLES * (double)period);
    }
    clocks->dco = period;
    distribute(mcu);
    clocks->dco_slip = 0;
}

void msp_clocks_set_mode(Mcu *mcu, uint16_t mode) {
    if (mode == mcu->clocks.mode) return;
    mcu->clocks.mode = mode;
    distribute(mcu);
}

void msp_clocks_reset(Mcu *mcu) {
    BYTE_REGISTER(mcu, DCOCTL) = 0x60;
    BYTE_REGISTER(mcu, BCSCTL1) = 0x84;
    mcu->clocks.mode = 0;
    mcu->clocks.dco = dco_period(mcu);
    distribute(mcu);
}

Time msp_aclk_edge(const Mcu *mcu) {
    return mcu->node->now - (mcu->node->now - mcu->clocks.crystal_start) % mcu->clocks.aclk;
}

void msp_countdown_start(MspCountdown *countdown, Time now, double ticks) {
    countdown->left = ticks;
    bool counts = ticks > 0 && countdown->period;
    countdown->end = counts ? now + (Time)(ticks * (double)countdown->period) : NEVER;
}

bool msp_countdown_retime(MspCountdown *countdown, Time now, Time period) {
    if (period == countdown->period) return false;
    if (countdown->end != NEVER)
        countdown->left = (double)later(countdown->end - now, 1) / (double)countdown->period;
    countdown->period = period;
    msp_countdown_start(countdown, now, countdown->left);
    return true;
}

static double within(Node *node, const char *name, double value, double low, double high) {
    if (value >= low && value <= high) return value;
    node_fail(node, NO_ADDRESS, "%s in the board file must be from %g to %g", name, low, high);
    return low;
}

double msp_parameter(Node *node, const char *name, double low, double high) {
    return within(node, name, parameter(node, name), low, high);
}

void msp_clocks_create(Mcu *mcu) {
    Node *node = mcu->node;
    size_t count;
    const double *ranges = parameter_table(node, "mcu.dco_range_hz", &count);
    for (size_t i = 0; i < 8; i++)
        mcu->clocks.range_hz[i] =
            within(node, "mcu.dco_range_hz", i < count ? ranges[i] : 0, 1e4, 2e7);
    mcu->clocks.step_ratio = msp_parameter(node, "mcu.dco_step_ratio", 1, 1.5);
    mcu->clocks.crystal = time_from_seconds(1 / msp_parameter(node, "mcu.crystal_hz", 1e3, 8e6));
    mcu->device = node_add_device(node, "cpu");
    mcu->active_a_per_hz = 1e-9 * parameter(node, "mcu.active_at_1mhz_ma");
    mcu->lpm2_a = 1e-3 * parameter(node, "mcu.lpm2_ma");
    mcu->lpm3_a = 1e-3 * parameter(node, "mcu.lpm3_ma");
    mcu->lpm4_a = 1e-3 * parameter(node, "mcu.lpm4_ma");
    double lpm0_a = 1e-3 * parameter(node, "mcu.lpm0_at_1mhz_ma");
    mcu->lpm0_a_per_hz = 1e-6 * fmax(lpm0_a - mcu->lpm2_a, 0);
}
