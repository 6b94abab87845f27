interface Get<val_t> {
    command val_t get();
}
