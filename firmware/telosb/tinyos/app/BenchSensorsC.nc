configuration BenchSensorsC {
    provides interface Read<uint16_t> as Light;
    provides interface Read<uint16_t> as Humidity;
    provides interface Read<uint16_t> as Temperature;
}
implementation {
    components BenchLightP, new HamamatsuS1087ParC(), new SensirionSht11C(), new TimerMilliC();

    Humidity = SensirionSht11C.Humidity;
    Temperature = SensirionSht11C.Temperature;
    Light = BenchLightP.Read;
    BenchLightP.Diode -> HamamatsuS1087ParC;
    BenchLightP.Timer -> TimerMilliC;
}
