void *makeLink(void);

int main(void) { return !makeLink(); }
