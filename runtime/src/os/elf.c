/* Headers are copied out of the file, since nothing says that they are aligned. */
#include "os/elf.h"

#ifdef __ELF__

#include <link.h>
#include <stdint.h>
#include <string.h>

enum {
    PAGE = 4096,
    /* The longest runs of zeros that code and tables are taken to start or end with. */
    CODE_SLACK = 16,
    TABLE_SLACK = 128,
    EMPTY_TABLE = sizeof(ElfW(Sym))
};

typedef ElfW(Ehdr) file_header;
typedef ElfW(Phdr) segment_header;
typedef ElfW(Shdr) section_header;
typedef ElfW(Nhdr) note_header;
typedef ElfW(Sym) symbol;

typedef struct image {
    const char *bytes;
    size_t length;
    file_header header;
} image;

static bool lies_within(uint64_t offset, uint64_t size, size_t length) {
    return offset <= length && size <= length - offset;
}

static bool is_zero(const char *bytes, size_t length) {
    return length == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, length - 1) == 0);
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static section_header section_at(const char *bytes, const file_header *header, size_t index) {
    section_header section;
    memcpy(&section, bytes + header->e_shoff + index * sizeof section, sizeof section);
    return section;
}

static bool name_starts_with(const image *file, const section_header *section, const char *prefix) {
    if (file->header.e_shstrndx >= file->header.e_shnum) {
        return false;
    }
    const uint64_t at = section_at(file->bytes, &file->header, file->header.e_shstrndx).sh_offset +
                        section->sh_name;
    return lies_within(at, strlen(prefix), file->length) &&
           memcmp(file->bytes + at, prefix, strlen(prefix)) == 0;
}

static bool is_table(const image *file, const section_header *section) {
    switch (section->sh_type) {
    case SHT_DYNAMIC:
    case SHT_DYNSYM:
    case SHT_GNU_HASH:
    case SHT_GNU_verneed:
    case SHT_NOTE:
    case SHT_REL:
    case SHT_RELA:
    case SHT_STRTAB:
    case SHT_SYMTAB:
        return true;
    default:
        return name_starts_with(file, section, ".eh_frame") ||
               name_starts_with(file, section, ".comment");
    }
}

/* Whether more than `slack` bytes of a section are in one page of the file that is all zeros. */
static bool has_blank_page(const image *file, const section_header *section, size_t slack) {
    const size_t end = section->sh_offset + section->sh_size;
    for (size_t at = section->sh_offset; at < end;) {
        const size_t page = at - at % PAGE;
        const size_t next = least(page + PAGE, end);
        if (next - at > slack && is_zero(file->bytes + page, least(PAGE, file->length - page))) {
            return true;
        }
        at = next;
    }
    return false;
}

/* A build id is a hash of all the rest, so it is the last thing that a linker writes. */
static bool awaits_build_id(const char *bytes, size_t length) {
    static const char OWNER[] = ELF_NOTE_GNU;
    note_header note;
    const size_t start = sizeof note + sizeof OWNER;
    if (length <= start) {
        return false;
    }
    memcpy(&note, bytes, sizeof note);
    return note.n_type == NT_GNU_BUILD_ID &&
           memcmp(bytes + sizeof note, OWNER, sizeof OWNER) == 0 &&
           is_zero(bytes + start, length - start);
}

/* A writer that sets the file's size first leaves zeros where it has not yet been. */
static bool is_written(const image *file, const section_header *section) {
    if (section->sh_type == SHT_NOBITS) {
        return true;
    }
    if (section->sh_type == SHT_NULL ||
        !lies_within(section->sh_offset, section->sh_size, file->length)) {
        return false;
    }
    const char *bytes = file->bytes + section->sh_offset;
    const size_t size = section->sh_size;
    if (section->sh_type == SHT_NOTE && awaits_build_id(bytes, size)) {
        return false;
    }
    const bool is_code = (section->sh_flags & (unsigned)SHF_EXECINSTR) != 0;
    if (!is_code && !is_table(file, section)) {
        return true;
    }
    const bool is_blank = size > (is_code ? 0 : EMPTY_TABLE) && is_zero(bytes, size);
    return !is_blank && !has_blank_page(file, section, is_code ? CODE_SLACK : TABLE_SLACK);
}

bool dc__elf_is_whole(const char *bytes, size_t length) {
    image file = {bytes, length};
    if (length < sizeof file.header || memcmp(bytes, ELFMAG, SELFMAG) != 0) {
        return false;
    }
    memcpy(&file.header, bytes, sizeof file.header);
    const file_header *header = &file.header;
    if (header->e_phentsize != sizeof(segment_header) ||
        !lies_within(header->e_phoff, header->e_phnum * sizeof(segment_header), length) ||
        !lies_within(header->e_shoff, header->e_shnum * sizeof(section_header), length)) {
        return false;
    }
    /* The loader maps what these promise, and touching a page past the file's end is SIGBUS. */
    for (size_t i = 0; i < header->e_phnum; i++) {
        segment_header segment;
        memcpy(&segment, bytes + header->e_phoff + i * sizeof segment, sizeof segment);
        if (!lies_within(segment.p_offset, segment.p_filesz, length)) {
            return false;
        }
    }
    for (size_t i = 1; i < header->e_shnum; i++) {
        const section_header section = section_at(bytes, header, i);
        if (!is_written(&file, &section)) {
            return false;
        }
    }
    return true;
}

void dc__elf_weaken_unique_symbols(char *bytes) {
    file_header header;
    memcpy(&header, bytes, sizeof header);
    for (size_t i = 1; i < header.e_shnum; i++) {
        const section_header section = section_at(bytes, &header, i);
        const size_t count = section.sh_type == SHT_DYNSYM ? section.sh_size / sizeof(symbol) : 0;
        for (size_t j = 0; j < count; j++) {
            /* The binding is the upper four bits, and the type the lower. */
            unsigned char *info = (unsigned char *)bytes + section.sh_offset + j * sizeof(symbol) +
                                  offsetof(symbol, st_info);
            if (*info / 16 == STB_GNU_UNIQUE) {
                *info = (unsigned char)(STB_WEAK * 16 + *info % 16);
            }
        }
    }
}

#else

bool dc__elf_is_whole(const char *bytes, size_t length) {
    return bytes && length > 0;
}

void dc__elf_weaken_unique_symbols(char *bytes) {
    (void)bytes;
}

#endif
