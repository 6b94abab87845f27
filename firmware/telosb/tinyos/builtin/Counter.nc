/* TEP 102, less the commands for pending overflows. */
interface Counter<precision_tag, size_type> {
    async command size_type get();
    async event void overflow();
}
