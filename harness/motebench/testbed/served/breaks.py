"""What can be broken on a served bench."""

BREAKS = {
    "marker": "the marker wire is off",
    "stuck-marker": "the marker wire touches the supply",
    "trigger": "the trigger wire is off",
    "uart": "the measured mote's TX wire is off",
    "power": "a supply wire is off",
    "short": "the supply's output is shorted",
    "usb": "USB feeds the mote past the shunt",
    "back-feed": "current flows in through the signal wires while the supply is off",
    "idle-load": "a load of 3 mA hangs on one of the mote's pins",
    "reversed": "the meter's leads are swapped",
    "large-shunt": "the shunt starves the mote",
    "wrong-shunt": "the shunt is 100 times what the testbed file says",
    "wrong-model": "the meter is not the model that the testbed file says",
    "programmer": "the programmer does not answer",
}
