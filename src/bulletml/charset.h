// Expat's handler for the declared encodings that it lacks, such as Shift_JIS and EUC-JP.
#ifndef BW_BULLETML_CHARSET_H
#define BW_BULLETML_CHARSET_H

#include <expat.h>

/// An XML_UnknownEncodingHandler.
int XMLCALL bw_ml_describe_charset(void *context, const XML_Char *name, XML_Encoding *encoding);

#endif
