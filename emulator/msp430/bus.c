/* Which peripheral answers at which address (SLAS368, "peripheral file map"). */
#include "msp430/mcu.h"
#include "msp430/multiplier.h"

enum { FCTL1 = 0x128, FLASH_WRITE_OR_ERASE = 0xC6 };

static bool is_mirror(unsigned address) {
    return address >= MSP_PERIPHERALS_END && address < MSP_MIRROR_END;
}

static unsigned unmirrored(unsigned address) {
    return is_mirror(address) ? address - MSP_PERIPHERALS_END + MSP_RAM : address;
}

static uint16_t read_word_register(Mcu *mcu, unsigned address) {
    switch (address) {
    case 0x12E:
    case 0x170: return msp_timer_read(&mcu->timers[0], address);
    case 0x11E:
    case 0x190: return msp_timer_read(&mcu->timers[1], address);
    default: return msp_adc_read(mcu, address);
    }
}

uint16_t msp_read(Mcu *mcu, uint16_t address, bool byte) {
    if (address >= MSP_PERIPHERALS_END || !mcu->cpu.computed[address / 2])
        return (uint16_t)msp_peek(&mcu->cpu, unmirrored(address), byte);
    if (address < 0x100) return msp_usart_read(&mcu->usarts[address >> 3 & 1], address);
    uint16_t word = read_word_register(mcu, address & ~1u);
    return byte ? (uint8_t)(word >> 8 * (address & 1)) : word;
}

static void write_byte_register(Mcu *mcu, unsigned address, uint8_t value) {
    switch (address) {
    case IE1 ... ME2:
        BYTE_REGISTER(mcu, address) = value;
        msp_usart_update(&mcu->usarts[address & 1]);
        msp_watchdog_update(mcu);
        break;
    case 0x18 ... 0x37: msp_port_write(mcu, address, value); break;
    case 0x56 ... 0x58: msp_clocks_write(mcu, address, value); break;
    case 0x70 ... 0x7F: msp_usart_write(&mcu->usarts[address >> 3 & 1], address, value); break;
    case 0x80 ... 0x8F: msp_adc_write(mcu, address, value); break;
    default: BYTE_REGISTER(mcu, address) = value;
    }
}

static void write_word_register(Mcu *mcu, unsigned address, uint16_t value) {
    switch (address) {
    case 0x120: msp_watchdog_write(mcu, value); break;
    case MPY ... RESHI: msp_multiplier_write(&mcu->cpu, address, value); break;
    case SUMEXT: break;
    case 0x12E:
    case 0x160 ... 0x17E: msp_timer_write(&mcu->timers[0], address, value); break;
    case 0x11E:
    case 0x180 ... 0x19E: msp_timer_write(&mcu->timers[1], address, value); break;
    case 0x140 ... 0x15E:
    case 0x1A0 ... 0x1A8: msp_adc_write(mcu, address, value); break;
    case 0x122:
    case 0x1E0 ... 0x1F6: msp_dma_write(mcu, address, value); break;
    default: WORD_REGISTER(mcu, address) = value;
    }
}

/* Writes to flash do nothing unless its controller is set up for them. */
void msp_write(Mcu *mcu, uint16_t address, uint16_t value, bool byte) {
    if (address < 0x100)
        write_byte_register(mcu, address, (uint8_t)value);
    else if (address < MSP_PERIPHERALS_END)
        write_word_register(mcu, address & ~1u, value);
    else if (msp_is_ram(unmirrored(address)))
        msp_poke(&mcu->cpu, unmirrored(address), value, byte);
    else if (WORD_REGISTER(mcu, FCTL1) & FLASH_WRITE_OR_ERASE)
        node_fail(mcu->node, mcu->cpu.instruction, "writing the chip's own flash is not emulated");
}
