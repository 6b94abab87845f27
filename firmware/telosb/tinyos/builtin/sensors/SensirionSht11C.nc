generic configuration SensirionSht11C() {
    provides interface Read<uint16_t> as Temperature;
    provides interface Read<uint16_t> as Humidity;
}
implementation {
    enum { CLIENT = 2 * unique("Sht11C") };
    components Sht11C;

    Temperature = Sht11C.Read[CLIENT];
    Humidity = Sht11C.Read[CLIENT + 1];
}
