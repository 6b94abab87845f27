#include "AM.h"

generic module SenderTypeP(am_id_t type) {
    provides interface Get<am_id_t>;
}
implementation {
    command am_id_t Get.get() { return type; }
}
