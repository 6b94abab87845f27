/* The DMA controller (SLAU049, chapter 8), with edge triggers. A burst runs as a block. */
#include "msp430/mcu.h"

enum { TRIGGER_SELECT = 0x122, FIRST_CHANNEL = 0x1E0, TRANSFER_CYCLES = 2 };
enum { CONTROL, SOURCE, DESTINATION, SIZE };
enum { REQUEST = 0x01, ENABLE_INTERRUPT = 0x04, FLAG = 0x08, ENABLE = 0x10 };
enum { SOURCE_BYTE = 0x40, DESTINATION_BYTE = 0x80, BLOCK = 0x3000, REPEATED = 0x4000 };

static uint16_t *registers(Mcu *mcu, unsigned channel) {
    return &WORD_REGISTER(mcu, FIRST_CHANNEL + 8 * channel);
}

static MspDmaTrigger trigger_of(const Mcu *mcu, unsigned channel) {
    return WORD_REGISTER(mcu, TRIGGER_SELECT) >> 4 * channel & 15;
}

static void update(Mcu *mcu) {
    bool requested = false, triggered = false;
    for (unsigned channel = 0; channel < DMA_CHANNELS; channel++) {
        requested |= !(~registers(mcu, channel)[CONTROL] & (FLAG | ENABLE_INTERRUPT));
        triggered |= mcu->dma.channels[channel].triggered;
    }
    msp_request(mcu, VECTOR_DMA, requested);
    if (triggered && mcu->dma.transfer.at == NEVER)
        event_schedule(mcu->node, &mcu->dma.transfer,
                       mcu->node->now + TRANSFER_CYCLES * mcu->clocks.mclk);
}

static bool trigger_channel(Mcu *mcu, unsigned channel, MspDmaTrigger trigger) {
    const uint16_t *words = registers(mcu, channel);
    if (trigger_of(mcu, channel) != trigger || !(words[CONTROL] & ENABLE) || !words[SIZE])
        return false;
    return mcu->dma.channels[channel].triggered = true;
}

bool msp_dma_selects(const Mcu *mcu, MspDmaTrigger trigger) {
    return trigger_of(mcu, 0) == trigger || trigger_of(mcu, 1) == trigger ||
           trigger_of(mcu, 2) == trigger;
}

bool msp_dma_trigger(Mcu *mcu, MspDmaTrigger trigger) {
    bool taken = false;
    if (!msp_dma_selects(mcu, trigger)) return false;
    for (unsigned channel = 0; channel < DMA_CHANNELS; channel++)
        taken |= trigger_channel(mcu, channel, trigger);
    update(mcu);
    return taken;
}

static void load(Mcu *mcu, unsigned channel) {
    const uint16_t *words = registers(mcu, channel);
    mcu->dma.channels[channel].source = words[SOURCE];
    mcu->dma.channels[channel].destination = words[DESTINATION];
    mcu->dma.channels[channel].size = words[SIZE];
}

/* Returns the address as it was. */
static uint16_t step(uint16_t *address, unsigned direction, bool byte) {
    uint16_t before = *address;
    if (direction >= 2) *address += (direction == 3 ? 1 : -1) * (2 - byte);
    return before;
}

static void finish_block(Mcu *mcu, unsigned channel) {
    uint16_t *words = registers(mcu, channel);
    words[SIZE] = mcu->dma.channels[channel].size;
    words[CONTROL] |= FLAG;
    if (!(words[CONTROL] & REPEATED)) words[CONTROL] &= ~ENABLE;
    load(mcu, channel);
    mcu->dma.channels[channel].triggered = false;
    trigger_channel(mcu, (channel + 1) % DMA_CHANNELS, TRIGGER_PREVIOUS_CHANNEL);
}

static void transfer(Mcu *mcu, unsigned channel) {
    uint16_t *words = registers(mcu, channel), control = words[CONTROL];
    bool from_byte = control & SOURCE_BYTE, to_byte = control & DESTINATION_BYTE;
    uint16_t from = step(&mcu->dma.channels[channel].source, control >> 8 & 3, from_byte);
    uint16_t to = step(&mcu->dma.channels[channel].destination, control >> 10 & 3, to_byte);
    mcu->dma.channels[channel].triggered = control & BLOCK;
    if (!--words[SIZE]) finish_block(mcu, channel);
    msp_write(mcu, to, msp_read(mcu, from, from_byte) & (to_byte ? 0xFF : 0xFFFF), to_byte);
    msp_steal_cycles(mcu, TRANSFER_CYCLES);
}

static void transfer_due(void *context) {
    Mcu *mcu = context;
    unsigned channel = 0;
    while (channel < DMA_CHANNELS && !mcu->dma.channels[channel].triggered) channel++;
    if (channel < DMA_CHANNELS) transfer(mcu, channel);
    update(mcu);
}

void msp_dma_write(Mcu *mcu, unsigned address, uint16_t value) {
    uint16_t before = WORD_REGISTER(mcu, address);
    if (address == TRIGGER_SELECT) msp_adc_update(mcu);
    WORD_REGISTER(mcu, address) = value;
    if (address == TRIGGER_SELECT) {
        msp_adc_update(mcu);
    } else if (address % 8 == 2 * CONTROL) {
        unsigned channel = (address - FIRST_CHANNEL) / 8;
        if (value & ~before & ENABLE) load(mcu, channel);
        if (!(value & ENABLE)) mcu->dma.channels[channel].triggered = false;
        if (value & REQUEST && trigger_channel(mcu, channel, TRIGGER_SOFTWARE))
            WORD_REGISTER(mcu, address) &= ~REQUEST;
        update(mcu);
    }
}

void msp_dma_reset(Mcu *mcu) {
    for (unsigned channel = 0; channel < DMA_CHANNELS; channel++)
        mcu->dma.channels[channel].triggered = false;
}

void msp_dma_create(Mcu *mcu) { event_init(mcu->node, &mcu->dma.transfer, transfer_due, mcu); }
