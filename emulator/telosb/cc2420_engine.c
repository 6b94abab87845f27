/* When the CC2420's security engine works on what, and for how long (SWRS041B, section 21). */
#include "telosb/cc2420.h"
#include "telosb/cc2420_security.h"

/* The sizes of the datasheet's timing examples. */
enum { CBC_MAC_EXAMPLE_BLOCKS = 8, CCM_EXAMPLE_BLOCKS = 16 };

static void keep_busy(Cc2420 *chip, Time time, bool alone, bool hides_fifo) {
    chip->engine.alone = alone;
    chip->engine.hides_fifo = hides_fifo;
    event_schedule(chip->node, &chip->engine.done, chip->node->now + time);
}

static Time in_line_time(const Cc2420 *chip, unsigned blocks) {
    const Cc2420Engine *engine = &chip->engine;
    SecurityMode mode = cc2420_security_mode(chip->registers[SECCTRL0]);
    if (mode == SECURITY_CTR) return engine->ctr_time;
    Time time = mode == SECURITY_CCM ? engine->ccm_time * blocks / CCM_EXAMPLE_BLOCKS
                                     : engine->cbc_mac_time * blocks / CBC_MAC_EXAMPLE_BLOCKS;
    return later(time, engine->alone_time);
}

static void secure(Cc2420 *chip, uint8_t *frame, unsigned size, bool received) {
    unsigned blocks = cc2420_secure_frame(chip->ram, chip->registers[SECCTRL0],
                                          chip->registers[SECCTRL1], frame, size, received);
    keep_busy(chip, in_line_time(chip, blocks), false, received);
}

static unsigned secured_size(const Cc2420 *chip, uint8_t length_byte) {
    unsigned length = length_byte & LENGTH_MASK, checksum = cc2420_checksum_size(chip);
    return length > checksum ? length - checksum : 0;
}

/* The engine appends the MIC itself. A frame that is sent again is not secured again. */
static void secure_outgoing(Cc2420 *chip) {
    Cc2420Sender *sender = &chip->sender;
    unsigned size = secured_size(chip, chip->ram[TX_FIFO]);
    if (!sender->queued || sender->queued + cc2420_mic_size(chip->registers[SECCTRL0]) <= size)
        return;
    chip->engine.send_wanted = false;
    if (sender->secured) return;
    secure(chip, chip->ram + TX_FIFO + 1, size, false);
    sender->secured = true;
    if (sender->queued <= size) sender->queued = 1 + size;
}

static void open_incoming(Cc2420 *chip) {
    const Cc2420Fifo *fifo = &chip->receiver.fifo;
    uint8_t *ring = chip->ram + RX_FIFO, frame[FIFO_SIZE];
    unsigned size = secured_size(chip, ring[fifo->first_frame % FIFO_SIZE]);
    if (fifo->written <= fifo->first_frame + size) return;
    chip->engine.receive_wanted = false;
    for (unsigned i = 0; i < size; i++) frame[i] = ring[(fifo->first_frame + 1 + i) % FIFO_SIZE];
    secure(chip, frame, size, true);
    for (unsigned i = 0; i < size; i++) ring[(fifo->first_frame + 1 + i) % FIFO_SIZE] = frame[i];
}

void cc2420_run_engine(Cc2420 *chip) {
    if (chip->engine.send_wanted && !cc2420_engine_busy(chip)) secure_outgoing(chip);
    if (chip->engine.receive_wanted && !cc2420_engine_busy(chip)) open_incoming(chip);
}

void cc2420_start_alone(Cc2420 *chip) { keep_busy(chip, chip->engine.alone_time, true, false); }

static void operation_done(void *context) {
    Cc2420 *chip = context;
    if (chip->engine.alone) cc2420_encrypt_alone(chip->ram, chip->registers[SECCTRL0]);
    cc2420_run_engine(chip);
    cc2420_update_pins(chip);
}

void cc2420_engine_create(Cc2420 *chip) {
    Node *node = chip->node;
    chip->engine = (Cc2420Engine){
        .alone_time = time_from_seconds(1e-6 * parameter(node, "radio.aes.alone_us")),
        .ctr_time = time_from_seconds(1e-6 * parameter(node, "radio.aes.ctr_us")),
        .cbc_mac_time = time_from_seconds(1e-6 * parameter(node, "radio.aes.cbc_mac_us")),
        .ccm_time = time_from_seconds(1e-6 * parameter(node, "radio.aes.ccm_us")),
    };
    event_init(node, &chip->engine.done, operation_done, chip);
}
