configuration RandomC {
    provides interface Random;
    provides interface ParameterInit<uint16_t> as SeedInit;
}
implementation {
    components RandomP, MainC;

    Random = RandomP;
    SeedInit = RandomP;
    MainC.SoftwareInit -> RandomP;
}
