/* Which part of the chip answers at each address and to each vector. */
#include "avr/avr.h"

static uint8_t cpu_register_read(Avr *avr, unsigned address) {
    return address == SREG ? avr_status(avr) : address == SPH ? avr->sp >> 8 : avr->sp;
}

static void status_write(Avr *avr, __attribute__((unused)) unsigned address, uint8_t value) {
    avr_set_status(avr, value);
}

/* Compilers write the high byte first, so the pointer is whole once the low byte is written. */
static void stack_pointer_write(Avr *avr, unsigned address, uint8_t value) {
    unsigned sp = address == SPH ? value << 8 | (avr->sp & 0xFF) : (avr->sp & 0xFF00) | value;
    bool wrapped = sp >= 0x8000;
    bool in_static_data = address == SPL && avr->sp >= RAM_START && sp + 1 < avr->stack_limit;
    if (wrapped || in_static_data || sp >= RAM_END)
        avr_stack_fault(avr, wrapped ? 0 : sp);
    else
        avr->sp = sp;
}

static void reset_flags_write(Avr *avr, unsigned address, uint8_t value) {
    avr->data[address] = (avr->data[address] & value & 0x1F) | (value & 0x80);
}

static void clock_divider_write(Avr *avr, unsigned address, uint8_t value) {
    avr->data[address] = value;
    if (value & 0x80 && value != 0xFF)
        node_fail(avr->node, avr_code_address(avr), "XDIV, which is not emulated, was enabled");
}

static void special_function_write(Avr *avr, unsigned address, uint8_t value) {
    timer_clock_write(avr, address, value);
    avr_update_ports(avr);
}

static void read_only(Avr *avr, unsigned address, uint8_t value) {
    (void)avr, (void)address, (void)value;
}

/* clang-format off */
IoRead *const AVR_READERS[RAM_START] = {
    [SPL ... SREG] = cpu_register_read,
    [ADCL ... ADCH] = adc_data_read,
    [UDR0] = uart_data_read, [UDR1] = uart_data_read,
    [SPSR ... SPDR] = spi_read,
    [EECR] = memory_control_read, [SPMCSR] = memory_control_read,
    [TCNT0] = timer_read, [TCNT2] = timer_read,
    [ICR1L ... ICR1H] = timer_read, [TCNT1L ... TCNT1H] = timer_read,
    [ICR3L ... ICR3H] = timer_read, [TCNT3L ... TCNT3H] = timer_read,
    [TIFR] = timer_flags_read, [ETIFR] = timer_flags_read,
};

static IoWrite *const WRITERS[RAM_START] = {
    [SPL ... SPH] = stack_pointer_write, [SREG] = status_write,
    [MCUCSR] = reset_flags_write, [XDIV] = clock_divider_write, [SFIOR] = special_function_write,
    [PINF ... PORTE] = ports_write, [PIND ... PORTA] = ports_write, [DDRF ... PORTG] = ports_write,
    [EIFR ... EICRB] = external_interrupts_write, [EICRA] = external_interrupts_write,
    [ADCL ... ADCH] = read_only, [ADCSRA] = adc_write,
    [UCSR0B ... UDR0] = uart_write, [UCSR1B ... UDR1] = uart_write,
    [SPCR ... SPDR] = spi_write, [TWSR] = twi_write, [TWCR] = twi_write,
    [EECR] = eeprom_write, [SPMCSR] = flash_control_write, [WDTCR] = watchdog_write,
    [OCR2 ... TCCR1A] = timer_write, [OCR0 ... TCCR0] = timer_write,
    [OCR1CL ... OCR1CH] = timer_write, [ICR3L ... TCCR3A] = timer_write,
    [ASSR] = timer_clock_write,
    [TIFR ... TIMSK] = timer_flags_write, [ETIFR ... ETIMSK] = timer_flags_write,
};
/* clang-format on */

uint8_t avr_read(Avr *avr, unsigned address) {
    if (address >= RAM_END) return 0; /* nothing is on the external bus */
    if (address < RAM_START && AVR_READERS[address]) return AVR_READERS[address](avr, address);
    return avr->data[address];
}

void avr_write(Avr *avr, unsigned address, uint8_t value) {
    if (address >= RAM_END)
        node_fail(avr->node, avr_code_address(avr), "write to 0x%04x, beyond RAM,", address);
    else if (address < RAM_START && WRITERS[address])
        WRITERS[address](avr, address, value);
    else
        avr->data[address] = value;
}

void avr_request(Avr *avr, unsigned vector, bool pending) {
    avr->pending = (avr->pending & ~(UINT64_C(1) << vector)) | (uint64_t)pending << vector;
    if (pending && avr->mode != ACTIVE) avr_wake(avr);
}

/* Entering a handler clears the flag of most sources. */
void avr_acknowledge(Avr *avr, unsigned vector) {
    switch (vector) {
    case VECTOR_INT0 ... VECTOR_INT0 + 7:
        external_interrupts_write(avr, EIFR, 1 << (vector - VECTOR_INT0));
        break;
    case VECTOR_TIMER2_COMP ... VECTOR_TIMER0_OVF:
    case VECTOR_TIMER1_COMPC ... VECTOR_TIMER3_OVF: timers_acknowledge(avr, vector); break;
    case VECTOR_SPI: spi_acknowledge(avr); break;
    case VECTOR_USART0_TX: uart_acknowledge_sent(&avr->uarts[0]); break;
    case VECTOR_USART1_TX: uart_acknowledge_sent(&avr->uarts[1]); break;
    case VECTOR_ADC: adc_acknowledge(avr); break;
    }
}
