interface ParameterInit<parameter> {
    command error_t init(parameter value);
}
