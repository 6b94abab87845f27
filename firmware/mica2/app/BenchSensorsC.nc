configuration BenchSensorsC {
    provides interface Read<uint16_t> as Light;
}
implementation {
    components new PhotoC();

    Light = PhotoC;
}
