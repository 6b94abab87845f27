/* The power is the PA_POW register, 0x80 (0 dBm) by default. It applies from the next frame. */
interface CC1000Control {
    command void setRFPower(uint8_t power);
    command uint8_t getRFPower();
}
