/* ATmega128 data addresses, bits and vectors (datasheet 2467, "Register Summary"). */
#pragma once

/* clang-format off */
enum {
    PINF = 0x20, PINE, DDRE, PORTE, ADCL, ADCH, ADCSRA, ADMUX, ACSR, UBRR0L, UCSR0B, UCSR0A, UDR0,
    SPCR, SPSR, SPDR,
    PIND = 0x30, DDRD, PORTD, PINC, DDRC, PORTC, PINB, DDRB, PORTB, PINA, DDRA, PORTA,
    EECR, EEDR, EEARL, EEARH,
    SFIOR = 0x40, WDTCR, OCDR, OCR2, TCNT2, TCCR2, ICR1L, ICR1H, OCR1BL, OCR1BH, OCR1AL, OCR1AH,
    TCNT1L, TCNT1H, TCCR1B, TCCR1A,
    ASSR = 0x50, OCR0, TCNT0, TCCR0, MCUCSR, MCUCR, TIFR, TIMSK, EIFR, EIMSK, EICRB, RAMPZ, XDIV,
    SPL, SPH, SREG,
    DDRF = 0x61, PORTF, PING, DDRG, PORTG, SPMCSR = 0x68, EICRA = 0x6A,
    TWBR = 0x70, TWSR, TWAR, TWDR, TWCR,
    OCR1CL = 0x78, OCR1CH, TCCR1C, ETIFR = 0x7C, ETIMSK,
    ICR3L = 0x80, ICR3H, OCR3CL, OCR3CH, OCR3BL, OCR3BH, OCR3AL, OCR3AH, TCNT3L, TCNT3H,
    TCCR3B, TCCR3A, TCCR3C,
    UBRR0H = 0x90, UCSR0C = 0x95, UBRR1H = 0x98, UBRR1L, UCSR1B, UCSR1A, UDR1, UCSR1C,
    IO_START = 0x20, RAM_START = 0x100, RAM_END = 0x1100,
};

/* Masks. */
enum {
    FLAG_C = 0x01, FLAG_Z = 0x02, FLAG_N = 0x04, FLAG_V = 0x08,
    FLAG_S = 0x10, FLAG_H = 0x20, FLAG_T = 0x40, FLAG_I = 0x80,
    SE = 0x20, IVSEL = 0x02, IVCE = 0x01,                                       /* MCUCR */
    PORF = 0x01, EXTRF = 0x02, WDRF = 0x08,                                     /* MCUCSR */
    PUD = 0x04, PSR0 = 0x02, PSR321 = 0x01,                                     /* SFIOR */
    AS0 = 0x08, TCN0UB = 0x04, OCR0UB = 0x02, TCR0UB = 0x01,                    /* ASSR */
    ADEN = 0x80, ADSC = 0x40, ADFR = 0x20, ADIF = 0x10, ADIE = 0x08,            /* ADCSRA */
    ADLAR = 0x20,                                                               /* ADMUX */
    SPIE = 0x80, SPE = 0x40, DORD = 0x20, MSTR = 0x10,                          /* SPCR */
    SPIF = 0x80, WCOL = 0x40, SPI2X = 0x01,                                     /* SPSR */
    RXC = 0x80, TXC = 0x40, UDRE = 0x20, DOR = 0x08, U2X = 0x02, MPCM = 0x01,   /* UCSRnA */
    RXEN = 0x10, TXEN = 0x08, UCSZ2 = 0x04,                                     /* UCSRnB */
    UMSEL = 0x40, UPM1 = 0x20, USBS = 0x08,                                     /* UCSRnC */
    EERIE = 0x08, EEMWE = 0x04, EEWE = 0x02, EERE = 0x01,                       /* EECR */
    WDCE = 0x10, WDE = 0x08,                                                    /* WDTCR */
    SPMIE = 0x80, PGWRT = 0x04, PGERS = 0x02, SPMEN = 0x01,                     /* SPMCSR */
    TWINT = 0x80, TWSTA = 0x20, TWSTO = 0x10, TWEN = 0x04, TWIE = 0x01,         /* TWCR */
};

/* The lowest number has priority. */
enum {
    VECTOR_INT0 = 1, VECTOR_TIMER2_COMP = 9, VECTOR_TIMER2_OVF, VECTOR_TIMER1_CAPT,
    VECTOR_TIMER1_COMPA, VECTOR_TIMER1_COMPB, VECTOR_TIMER1_OVF, VECTOR_TIMER0_COMP,
    VECTOR_TIMER0_OVF, VECTOR_SPI, VECTOR_USART0_RX, VECTOR_USART0_UDRE, VECTOR_USART0_TX,
    VECTOR_ADC, VECTOR_EE_READY, VECTOR_ANALOG_COMP, VECTOR_TIMER1_COMPC, VECTOR_TIMER3_CAPT,
    VECTOR_TIMER3_COMPA, VECTOR_TIMER3_COMPB, VECTOR_TIMER3_COMPC, VECTOR_TIMER3_OVF,
    VECTOR_USART1_RX, VECTOR_USART1_UDRE, VECTOR_USART1_TX, VECTOR_TWI, VECTOR_SPM_READY,
    VECTOR_COUNT,
};

enum { PORT_A, PORT_B, PORT_C, PORT_D, PORT_E, PORT_F, PORT_G, PORT_COUNT };
enum { FLASH_SIZE = 0x20000, BOOT_START = 0x1E000, FLASH_PAGE = 256, EEPROM_SIZE = 0x1000 };
/* clang-format on */
