/* Reset, interrupts and sleep, and the CPU's place in time. */
#include "msp430/mcu.h"

#include <stddef.h>
#include <string.h>

enum { RESET_CYCLES = 4, OSCILLATOR_FAULT = 0x02, WATCHDOG_FLAG = 0x01 };

static Mcu *mcu_of(MspCpu *cpu) { return (Mcu *)((char *)cpu - offsetof(Mcu, cpu)); }

static Time cpu_time(const Mcu *mcu) {
    return mcu->origin + (Time)(msp_cycles(&mcu->cpu) - mcu->origin_cycles) * mcu->clocks.mclk;
}

static int64_t cycles_to_deadline(Mcu *mcu) {
    mcu->slice_deadline = mcu->node->deadline;
    return (mcu->slice_deadline - mcu->node->now - 1) / mcu->clocks.mclk + 1;
}

static void set_origin(Mcu *mcu) {
    mcu->origin = mcu->node->now;
    mcu->origin_cycles = msp_cycles(&mcu->cpu);
}

static void keep_deadline(Mcu *mcu) {
    if (mcu->node->deadline != mcu->slice_deadline)
        msp_cut_slice(&mcu->cpu, cycles_to_deadline(mcu));
}

uint16_t msp_bus_read(MspCpu *cpu, uint16_t address, bool byte) {
    Mcu *mcu = mcu_of(cpu);
    mcu->node->now = cpu_time(mcu);
    uint16_t value = msp_read(mcu, address, byte);
    keep_deadline(mcu);
    return value;
}

void msp_bus_write(MspCpu *cpu, uint16_t address, uint16_t value, bool byte) {
    Mcu *mcu = mcu_of(cpu);
    Time period = mcu->clocks.mclk;
    mcu->node->now = cpu_time(mcu);
    msp_write(mcu, address, value, byte);
    if (mcu->clocks.mclk != period) {
        set_origin(mcu);
        msp_cut_slice(cpu, 0);
    }
    keep_deadline(mcu);
}

void msp_request(Mcu *mcu, MspVector vector, bool requested) {
    MspCpu *cpu = &mcu->cpu;
    cpu->pending = (uint16_t)((cpu->pending & ~(1u << vector)) | (unsigned)requested << vector);
    if (!requested || !(cpu->r[MSP_SR] & SR_GIE)) return;
    msp_cut_slice(cpu, 0);
    if (mcu->node->cpu_at == NEVER && !mcu->node->ended) mcu->node->cpu_at = mcu->node->now;
}

void msp_steal_cycles(Mcu *mcu, unsigned cycles) {
    if (mcu->node->cpu_at == NEVER) return;
    mcu->node->cpu_at += cycles * mcu->clocks.mclk;
    mcu->cpu.deadline += cycles;
}

static double cycles_asleep(const Mcu *mcu) {
    if (mcu->asleep_since == NEVER) return mcu->cycles_asleep;
    return mcu->cycles_asleep +
           (double)(mcu->node->now - mcu->asleep_since) / (double)mcu->clocks.mclk;
}

void msp_count_sleep(Mcu *mcu) {
    mcu->cycles_asleep = cycles_asleep(mcu);
    mcu->asleep_since = mcu->clocks.mode & SR_CPUOFF ? mcu->node->now : NEVER;
}

uint64_t mcu_cycles(const Mcu *mcu) { return msp_cycles(&mcu->cpu) + (uint64_t)cycles_asleep(mcu); }

/* A flag that has a vector to itself is cleared when the interrupt is taken. */
static void acknowledge(Mcu *mcu, MspVector vector) {
    switch (vector) {
    case VECTOR_TIMER_A0: msp_timer_acknowledge(&mcu->timers[0]); break;
    case VECTOR_TIMER_B0: msp_timer_acknowledge(&mcu->timers[1]); break;
    case VECTOR_USART0_RX: msp_usart_acknowledge(&mcu->usarts[0], false); break;
    case VECTOR_USART0_TX: msp_usart_acknowledge(&mcu->usarts[0], true); break;
    case VECTOR_USART1_RX: msp_usart_acknowledge(&mcu->usarts[1], false); break;
    case VECTOR_USART1_TX: msp_usart_acknowledge(&mcu->usarts[1], true); break;
    case VECTOR_WATCHDOG: msp_watchdog_acknowledge(mcu); break;
    default: break;
    }
}

static void take_interrupt(Mcu *mcu) {
    MspVector vector = (MspVector)(31 - __builtin_clz(mcu->cpu.pending));
    uint16_t handler = WORD_REGISTER(mcu, MSP_VECTORS + 2 * vector);
    if (handler < MSP_INFO_FLASH || handler >= MSP_VECTORS) {
        node_fail(mcu->node, mcu->cpu.r[MSP_PC], "the interrupt with vector %#x has no handler",
                  MSP_VECTORS + 2 * vector);
        return;
    }
    bool dco_stopped = mcu->clocks.mode & SR_CPUOFF && !mcu->clocks.smclk;
    msp_enter_interrupt(&mcu->cpu, vector);
    acknowledge(mcu, vector);
    msp_clocks_set_mode(mcu, mcu->cpu.r[MSP_SR] & SR_MODE);
    if (dco_stopped) mcu->origin += mcu->wake_time;
}

static void report_fault(Mcu *mcu) {
    const MspCpu *cpu = &mcu->cpu;
    if (cpu->fault == MSP_ILLEGAL_INSTRUCTION)
        node_fail(mcu->node, cpu->instruction, "illegal instruction %#06x",
                  WORD_REGISTER(mcu, cpu->instruction));
    else if (cpu->fault == MSP_STACK_OVERFLOW)
        node_fail(mcu->node, cpu->instruction, "stack overflow into the variables below %#06x",
                  cpu->stack_limit);
    else
        node_fail(mcu->node, cpu->r[MSP_PC] < MSP_FLASH ? cpu->last_branch : cpu->r[MSP_PC],
                  "no code at %#06x, which the program reached", cpu->r[MSP_PC]);
}

void mcu_execute(Mcu *mcu) {
    MspCpu *cpu = &mcu->cpu;
    Node *node = mcu->node;
    uint32_t status = cpu->r[MSP_SR];
    msp_clocks_set_mode(mcu, status & SR_MODE);
    set_origin(mcu);
    bool interrupted = cpu->pending && status & SR_GIE;
    /* The instruction after EINT always runs. */
    if (interrupted && (status & SR_CPUOFF || msp_cycles(cpu) != cpu->enabled_at)) {
        take_interrupt(mcu);
    } else if (status & SR_CPUOFF) {
        node->cpu_at = NEVER;
        if (!(status & SR_GIE) && !msp_watchdog_will_reset(mcu)) node_end(node);
        return;
    } else {
        int64_t cycles = cycles_to_deadline(mcu);
        msp_run(cpu, interrupted || cycles < 1 ? 1 : cycles);
    }
    if (cpu->fault) {
        node->now = cpu_time(mcu);
        report_fault(mcu);
    }
    if (!node->ended) node->cpu_at = cpu_time(mcu);
}

void mcu_reset(Mcu *mcu, bool power_on) {
    MspCpu *cpu = &mcu->cpu;
    uint8_t watchdog_flag = power_on ? 0 : BYTE_REGISTER(mcu, IFG1) & WATCHDOG_FLAG;
    memset(cpu->memory.bytes, 0, MSP_PERIPHERALS_END);
    if (power_on) {
        memset(cpu->memory.bytes + MSP_RAM, 0, MSP_RAM_END - MSP_RAM);
        memset(cpu->r, 0, sizeof cpu->r);
        mcu->clocks.crystal_start = mcu->node->now;
        mcu->clocks.dco_random = 0;
    }
    BYTE_REGISTER(mcu, IFG1) = OSCILLATOR_FAULT | watchdog_flag;
    cpu->r[MSP_SR] = cpu->pending = 0;
    cpu->r[MSP_PC] = WORD_REGISTER(mcu, MSP_VECTORS + 2 * VECTOR_RESET) & ~1u;
    cpu->flags = (MspFlags){.result = 1};
    for (unsigned i = 0; i < 2; i++) {
        msp_timer_reset(&mcu->timers[i]);
        msp_usart_reset(&mcu->usarts[i]);
    }
    msp_dma_reset(mcu);
    msp_adc_reset(mcu);
    msp_watchdog_reset(mcu);
    msp_clocks_reset(mcu);
    msp_ports_reset(mcu);
    mcu->node->cpu_at = mcu->node->now + RESET_CYCLES * mcu->clocks.mclk;
    if (cpu->r[MSP_PC] < MSP_FLASH || cpu->r[MSP_PC] >= MSP_VECTORS)
        node_fail(mcu->node, NO_ADDRESS, "the image has no reset vector");
}

void mcu_power_off(Mcu *mcu) {
    msp_count_sleep(mcu);
    mcu->asleep_since = NEVER;
    memset(mcu->cpu.memory.bytes, 0, MSP_PERIPHERALS_END);
    mcu->timers[0].period = mcu->timers[1].period = 0;
    mcu->cpu.r[MSP_SR] = 0;
}

static void load_flash(MspCpu *cpu, const Buffer *image) {
    static const uint32_t regions[][2] = {{MSP_INFO_FLASH, MSP_RAM}, {MSP_FLASH, MSP_MEMORY_SIZE}};
    for (unsigned i = 0; i < 2; i++) {
        size_t start = regions[i][0], end = regions[i][1];
        memset(cpu->memory.bytes + start, 0xFF, end - start);
        if (end > image->size) end = image->size;
        if (end > start) memcpy(cpu->memory.bytes + start, image->data + start, end - start);
    }
}

void mcu_create(Mcu *mcu, Node *node, MspWiring wiring) {
    mcu->node = node;
    mcu->wiring = wiring;
    mcu->asleep_since = NEVER;
    mcu->cpu.enabled_at = UINT64_MAX;
    mcu->cpu.stack_limit = (uint16_t)later(node->program->stack_limit, MSP_RAM);
    mcu->wake_time = time_from_seconds(1e-6 * parameter(node, "mcu.wake_us"));
    mcu->host_bit_time = node->host_byte_time / 10;
    for (unsigned address = MSP_PERIPHERALS_END; address < MSP_MIRROR_END; address += 2)
        mcu->cpu.computed[address / 2] = true;
    load_flash(&mcu->cpu, &node->flash);
    msp_clocks_create(mcu);
    msp_timers_create(mcu);
    msp_usarts_create(mcu);
    msp_adc_create(mcu);
    msp_dma_create(mcu);
    msp_watchdog_create(mcu);
}
