#ifndef NETSTACK_H
#define NETSTACK_H

/* Starts and stops duty cycling. */
struct rdc_driver {
    int (*on)(void);
    int (*off)(int keep_radio_on);
};

extern const struct rdc_driver xmac_driver;
#define NETSTACK_RDC xmac_driver

#endif
