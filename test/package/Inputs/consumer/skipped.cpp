struct Secret {
  char Bytes[40];
};

void *makeSecret() { return new Secret; }
