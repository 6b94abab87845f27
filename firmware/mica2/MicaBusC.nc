/* The 51-pin connector's power lines, which are port C. */
configuration MicaBusC {
    provides interface GeneralIO as PW0;
    provides interface GeneralIO as PW1;
}
implementation {
    components new PortCPinP(0) as Pin0, new PortCPinP(1) as Pin1;

    PW0 = Pin0;
    PW1 = Pin1;
}
