/* TinyOS 2 has no TinySec, so without MB_TINYSEC only its own plain frames can be measured. */
configuration BenchRadioC {
    provides interface BenchRadio;
}
implementation {
#ifdef MB_TINYSEC
    components BenchTinySecP, TinySecC, CC1000RadioC;

    BenchRadio = BenchTinySecP;
    BenchTinySecP.TinySecControl -> TinySecC;
    BenchTinySecP.TinySecMode -> TinySecC;
    BenchTinySecP.CC1000Control -> CC1000RadioC;
    BenchTinySecP.MacControl -> CC1000RadioC;
    BenchTinySecP.RadioActivity -> CC1000RadioC;
#else
    components BenchPlainRadioP, CC1000ControlP;

    BenchRadio = BenchPlainRadioP;
    BenchPlainRadioP.CC1000Control -> CC1000ControlP;
#endif
}
