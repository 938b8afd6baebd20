//===- Containers.cpp - The classes that own what they point to -----------===//

#include "ast/Containers.h"

namespace mprof::frontend {
namespace {

// libstdc++'s name comes first, then libc++'s. A class that only wraps another,
// as `map` does its tree, needs no row. A multimap shares its node type with a
// map, and is shown as one.
constexpr auto StandardContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"basic_string", {{{Owner, "_M_p|__l.__data_",
                        "_M_string_length|__l.__size_",
                        "_M_allocated_capacity|__l.__cap_",
                        "__l.__is_long_"}}}},
    {"vector", {{{Owner, "_M_start|__begin_", "_M_finish|__end_",
                  "_M_end_of_storage|__cap_|__end_cap_"}}}},
    {"valarray", {{{Owner, "_M_data|__begin_"}}}},
    {"deque", {{{Chunks, "_M_map|__map_.__front_cap_|__map_.__first_",
                 "_M_start._M_node|__map_.__begin_",
                 "_M_finish._M_node|__map_.__end_"},
                {Links, "_M_start|__map_.__begin_"},
                {Links, "_M_finish|__map_.__end_"}}}},

    {"list", {{{Node, "_M_next|__next_"}, {Links, "_M_prev|__prev_"}}}},
    {"_List_node|__list_node",
     {{{RingNode, "_M_next|__next_"}, {Links, "_M_prev|__prev_"},
       {Storage, "_M_storage"}, {Value, "_M_data|__value_"}}},
     {"std::list", "node"}},

    {"forward_list", {{{Node, "_M_next|__next_"}}}},
    {"_Fwd_list_node|__forward_list_node",
     {{{Node, "_M_next|__next_"}, {Storage, "_M_storage"},
       {Value, "__value_"}}},
     {"std::forward_list", "node"}},

    {"_Rb_tree|__tree", {{{Node, "_M_parent|__left_"},
                          {Links, "_M_left|__begin_node_"},
                          {Links, "_M_right"}}}},
    {"_Rb_tree_node|__tree_node",
     {{{Node, "_M_left|__left_"}, {Node, "_M_right|__right_"},
       {Links, "_M_parent|__parent_"}, {Storage, "_M_storage"},
       {Value, "_M_value_field|__value_"}}},
     {"std::set", "node", "std::map"}},

    {"_Hashtable|__hash_table", {{{Owner, "_M_buckets|__bucket_list_"},
                                  {Node, "_M_nxt|__next_"},
                                  {Links, "_M_single_bucket"}}}},
    {"_Hash_node|__hash_node",
     {{{Node, "_M_nxt|__next_"}, {Storage, "_M_storage"}, {Value, "__value_"}}},
     {"std::unordered_set", "node", "std::unordered_map"}},
    {.Classes = "_Hash_node_base|__hash_node_base",
     .Buckets = "std::unordered_map/set bucket"},

    {"unique_ptr", {{{Owner, "_M_t|__ptr_"}}}},
    {"shared_ptr|__shared_ptr", {{{Owner, "_M_ptr|__ptr_"},
                                  {Counter, "_M_pi|__cntrl_"}}}},
    {"_Sp_counted_ptr_inplace|__shared_ptr_emplace",
     {{{.Role = Storage, .Path = "_M_storage", .When = "_M_use_count"},
       {.Role = Storage, .Path = "__storage_", .When = "__shared_owners_",
        .Absent = -1}}},
     {"std::shared_ptr", "block"}},
    {"_Sp_counted_ptr|_Sp_counted_deleter|__shared_ptr_pointer",
     {{{Links, "_M_ptr|__ptr_|__data_"}}},
     {.Owner = "std::shared_ptr", .Role = "control block",
      .PointsToElement = true}},
    {"_Function_base|__value_func", {{{Words, "_M_functor|__buf_"},
                                      {Node, "__f_"}}}},
    {"_Result|__assoc_state", {{{.Role = Storage, .Path = "_M_storage|__value_",
                                 .When = "_M_initialized|__state_"}}}},
    {"any", {{{Words, "_M_storage|__s_"}}}},

    {"optional", {{{.Role = Value, .Path = "_M_value|__val_",
                    .When = "_M_engaged|__engaged_"}}}},
    {"variant", {{{.Role = Alternatives, .Path = "_M_u|__data",
                   .When = "_M_index|__index"}}}},

    {"weak_ptr|__weak_ptr|__normal_iterator|_Deque_iterator|_List_iterator|"
     "_List_const_iterator|_Fwd_list_iterator|_Fwd_list_const_iterator|"
     "_Rb_tree_iterator|_Rb_tree_const_iterator|_Node_iterator_base|"
     "__wrap_iter|__deque_iterator|__list_iterator|__list_const_iterator|"
     "__forward_list_iterator|__forward_list_const_iterator|__tree_iterator|"
     "__tree_const_iterator|__hash_iterator|__hash_const_iterator",
     {{{Links}}}},
  });
  // clang-format on
}();

constexpr auto AbseilContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {.Classes = "raw_hash_set<FlatHashSetPolicy>|"
                "raw_hash_set<FlatHashMapPolicy>",
     .Members = {{{Elements, "slots_", "ctrl_"}, {Links, "ctrl_"}}},
     .Shown = {"absl::flat_hash_set", "", "absl::flat_hash_map", "value_type"},
     .Makes = {{{.Role = "slots", .HoldsElements = true}}}},
    {.Classes = "raw_hash_set<NodeHashSetPolicy>|"
                "raw_hash_set<NodeHashMapPolicy>",
     .Members = {{{Chunks, "slots_", "ctrl_"}, {Links, "ctrl_"}}},
     .Shown = {"absl::node_hash_set", "", "absl::node_hash_map", "value_type"},
     .Makes = {{{"buckets"}}}},
    {"map_slot_type", {{{Value, "value"}}}},

    {"btree", {{{Node, "root_"}, {Links, "rightmost_"}}}},
    {.Classes = "btree_node",
     .Members = {{{.Role = BTreeNode, .Of = "slot_type"}}},
     .Shown = {"absl::btree_set", "node", "absl::btree_map", "value_type"},
     .Kind = ClassKind::Facade},

    {"InlinedVector",
     {{{.Role = Elements, .Path = "allocated_data", .Used = "metadata_.value",
        .When = "metadata_.value", .IsTagged = true},
       {.Role = Inline, .Path = "inlined_data", .Used = "metadata_.value",
        .When = "metadata_.value", .Of = "0", .IsTagged = true}}}},
    {"FixedArray", {{{Owner, "data_"}}}},
    {"Cord", {{{Node, "as_tree_.rep"}}}},

    {"raw_hash_set::iterator|btree_iterator", {{{Links}}}},
  });
  // clang-format on
}();

constexpr auto BoostContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"container::vector", {{{Elements, "m_start", "m_size"}}}},
    {"container::flat_map|container::flat_multimap"},
    {"dtl::pair", {{{Value, "first"}, {Value, "second"}}},
     {"", "entry", "boost::container::flat_map", "0", "1"}},
    {"container::deque", {{{Chunks, "m_map", "m_start.m_node",
                            "m_finish.m_node"},
                           {Links, "m_start"}, {Links, "m_finish"}}}},
    {"container::basic_string", {{{Words, "m_repr"}}}},
    {"circular_buffer", {{{Owner, "m_buff"}, {Links, "m_end"},
                          {Links, "m_first"}, {Links, "m_last"}}}},

    {"container::list|container::slist", {{{Node, "next_"}, {Links, "prev_"}}}},
    {"dtl::list_node",
     {{{RingNode, "next_"}, {Links, "prev_"}, {Storage, "m_storage"}}},
     {"boost::container::list", "node"}},
    {"dtl::slist_node", {{{RingNode, "next_"}, {Storage, "m_storage"}}},
     {"boost::container::slist", "node"}},
    {"dtl::tree", {{{Node, "parent_"}, {Links, "left_"}, {Links, "right_"}}}},
    {"dtl::tree_node",
     {{{Node, "left_"}, {Node, "right_"}, {Links, "parent_"},
       {Storage, "m_storage"}}},
     {"boost::container::set", "node", "boost::container::map"}},
    {"base_node",
     {{{RingNode, "next_|left_"}, {Node, "right_"}, {Links, "prev_|parent_"},
       {Storage, "m_storage"}}},
     {"boost::container", "node", "boost::container::map"}},
    {"stable_vector", {{{Chunks, "index.m_start", "index.m_size"}}}},
    {"stable_vector_detail::node",
     {{{Links, "up"}, {.Role = Storage, .Path = "m_storage", .Of = "T"}}},
     {"boost::container::stable_vector", "node", "", "T"}},

    {"unordered_map|unordered_multimap|unordered_set|unordered_multiset",
     {{{Elements, "table_.buckets_"}}}},
    {.Classes = "detail::table",
     .Shown = {"boost::unordered_set", "", "boost::unordered_map",
               "value_type"},
     .Makes = {{{"buckets"}}}},
    {.Classes = "ptr_bucket", .Members = {{{Node, "next_"}}},
     .Kind = ClassKind::Unit},
    {"ptr_node", {{{Node, "next_"}, {Storage, "value_base_"}}},
     {"boost::unordered_set", "node", "boost::unordered_map"}},

    // A node has a base for each index. The first node is only a header.
    {"detail::header_holder", {{{Node, "member"}}}},
    {.Classes = "ordered_index_node|hashed_index_node|sequenced_index_node|"
                "random_access_index_node",
     .Shown = {.Owner = "boost::multi_index_container", .Role = "node",
               .Element = "value_type"}},
    {"index_node_base", {{{Storage, "space"}}}},
    {"ordered_index_node_compressed_base|ordered_index_node_std_base",
     {{{Node, "parentcolor_|parent_"}, {Node, "left_"}, {Node, "right_"}}}},
    {"hashed_index_node_impl|sequenced_index_node_impl",
     {{{Node, "prior_"}, {Links, "next_"}}}},
    {.Classes = "hashed_index_base_node_impl|random_access_index_node_impl",
     .Members = {{{Links}}}, .Kind = ClassKind::Unit},
    {"bucket_array", {{{Elements, "spc.data_"}}}},
    {"random_access_index_ptr_array", {{{Chunks, "spc.data_", "size_"}}}},
    {.Classes = "auto_space",
     .Shown = {.Owner = "boost::multi_index_container", .Element = "1.0"},
     .Makes = {{{"index"}}}},

    {"boost::scoped_ptr|boost::scoped_array|boost::intrusive_ptr",
     {{{Owner, "px"}}}},
    {"boost::shared_ptr", {{{Owner, "px"}, {Counter, "pi_"}}}},
    {"sp_counted_impl_p|sp_counted_impl_pd|sp_counted_impl_pda",
     {{{Links, "px_|ptr"}, {Value, "del|d_"}}}},
    {"sp_ms_deleter|sp_as_deleter",
     {{{.Role = Storage, .Path = "storage_", .When = "initialized_"}}}},
    {"boost::weak_ptr|vec_iterator|deque_iterator|iterator_from_iiterator",
     {{{Links}}}},
  });
  // clang-format on
}();

constexpr auto QtContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"QString|QByteArray", {{{Node, "d"}}}},
    {"QVector", {{{Owner, "d"}}}},
    {"QTypedArrayData", {{{.Role = Tail, .Used = "size", .Of = "0"}}}},
    {"QVarLengthArray",
     {{{Elements, "ptr", "s"},
       {.Role = Inline, .Path = "array", .Used = "s", .Limit = "a",
        .Of = "0"}}}},
    {.Classes = "QList",
     .Members = {{{.Role = Boxes, .Path = "d", .Used = "end",
                   .Limit = "array", .Of = "0"}}},
     .Shown = {"QList"},
     .Makes = {{{"array", "QListData::append|prepend|insert|realloc|detach|"
                          "detach_grow"}}}},

    {.Classes = "QHash",
     .Members = {{{Owner, "d"}}},
     .Shown = {"QSet", "", "QHash", "0", "1"},
     .Makes = {{{.Makers = "QHashData::allocateNode", .Type = "Node"},
                {"buckets", "QHashData::willGrow|rehash|hasShrunk"},
                // The header, and a copy's buckets and nodes.
                {"data", "QHashData::detach_helper", true}}}},
    {.Classes = "QHashData",
     .Members = {{{Chunks, "buckets"}}},
     .Makes = {{{.Makers = "QHashData::rehash"}}},
     .Kind = ClassKind::Relay},
    {"QHashData::Node", {{{RingNode, "next"}}}},
    {"QHashNode", {{{RingNode, "next"}, {Value, "key"}, {Value, "value"}}},
     {"QSet", "node", "QHash", "0", "1"}},
    {"QSet", {{{Value, "q_hash"}}}},

    {"QMap", {{{Owner, "d"}}}},
    {.Classes = "QMapData",
     .Members = {{{Node, "header.left"}, {Links, "mostLeftNode"}}},
     .Shown = {"QMap", "", "QMap", "0", "1"},
     .Makes = {{{.Makers = "QMapDataBase::createNode", .Type = "Node"},
                {"header", "QMapDataBase::createData"}}}},
    {"QMapNode", {{{Links, "p"}, {Node, "left"}, {Node, "right"},
                   {Value, "key"}, {Value, "value"}}},
     {"QMap", "node", "QMap", "0", "1"}},

    {"QLinkedList", {{{Owner, "d"}}}},
    {"QLinkedListData", {{{Node, "n"}, {Links, "p"}}}},
    {"QLinkedListNode", {{{RingNode, "n"}, {Links, "p"}, {Value, "t"}}},
     {"QLinkedList", "node"}},

    {"QScopedPointer", {{{Owner, "d"}}}},
    {"QSharedPointer", {{{Owner, "value"}, {Counter, "d"}}}},
    {"QSharedDataPointer|QExplicitlySharedDataPointer", {{{Owner, "d"}}}},
    {"QWeakPointer|QPointer|QHash::iterator|QHash::const_iterator|"
     "QMap::iterator|QMap::const_iterator", {{{Links}}}},
  });
  // clang-format on
}();

constexpr auto LLVMContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"SmallVector",
     {{{.Role = Elements, .Path = "BeginX", .Used = "Size", .Of = "0"},
       {.Role = Inline, .Path = "InlineElts", .Used = "Size",
        .Limit = "Capacity", .Of = "0"}}}},
    {"DenseMap", {{{Elements, "Buckets"}}}},
    {"SmallDenseMap",
     {{{.Role = Elements, .Path = "storage", .When = "Small", .Absent = 1,
        .Of = "4"},
       {.Role = Inline, .Path = "storage", .When = "Small", .Absent = 1,
        .Of = "4"}}}},
    {.Classes = "DenseMapPair",
     .Shown = {"llvm::DenseSet", "bucket", "llvm::DenseMap", "0", "1"}},
    {"DenseSetPair", {{{Value, "key"}}}, {"llvm::DenseSet", "bucket"}},
    {"SetVector|MapVector"},

    {.Classes = "StringMap",
     .Members = {{{.Role = Chunks, .Path = "TheTable", .Used = "NumBuckets",
                   .Of = "MapEntryTy"}}},
     .Shown = {"llvm::StringMap"},
     .Makes = {{{"buckets",
                 "StringMapImpl::init|LookupBucketFor|RehashTable"}}}},
    {.Classes = "StringMapImpl",
     .Makes = {{{.Makers = "StringMapImpl::LookupBucketFor"}}},
     .Kind = ClassKind::Relay},
    {"StringMapEntry", {{{Value, "second"}}}, {"llvm::StringMap", "entry"}},

    {.Classes = "SmallPtrSetImpl",
     .Shown = {"llvm::SmallPtrSet"},
     .Makes = {{{"buckets", "SmallPtrSetImplBase::insert_imp|reserve", true}}}},
    {.Classes = "SmallPtrSetImplBase",
     .Makes = {{{.Makers = "SmallPtrSetImplBase::insert_imp_big|Grow"}}},
     .Kind = ClassKind::Relay},
    {"SmallPtrSet",
     {{{.Role = Elements, .Path = "CurArray", .Of = "0"},
       {.Role = Inline, .Path = "SmallStorage",
        .Used = "NumEntries|NumNonEmpty", .When = "IsSmall", .Absent = 1,
        .Of = "0"}}}},

    {"IntrusiveRefCntPtr", {{{Owner, "Obj"}}}},
    {"DenseMapIterator", {{{Links}}}},
  });
  // clang-format on
}();

// No prebuilt function is named as a maker: any may make an arena's chunk.
constexpr auto ProtobufContainers = [] {
  using enum MemberRole;
  // clang-format off
  return std::to_array<Container>({
    {"RepeatedField", {{{Node, "arena_or_elements_"}}}},
    {.Classes = "RepeatedField::Rep",
     .Shown = {"google::protobuf::RepeatedField", "array", "", "^.0"}},
    {"RepeatedPtrField", {{{.Role = Boxes, .Path = "rep_",
                            .Used = "allocated_size", .Limit = "elements",
                            .Of = "0"}}}},
    {"protobuf::Map", {{{Chunks, "table_", "num_buckets_"}}}},
    {"InnerMap::Node", {{{Value, "kv"}, {Node, "next"}}},
     {"", "node", "google::protobuf::Map", "^.^.0", "^.^.1"}},
    {"MapPair", {{{Value, "first"}, {Value, "second"}}}},
    {"ArenaStringPtr", {{{Node, "ptr_"}}}},
  });
  // clang-format on
}();

constexpr ContainerLibrary Libraries[] = {
    {"std", StandardContainers, true},
    {"__gnu_cxx", StandardContainers, true},
    {"absl", AbseilContainers},
    {"boost", BoostContainers},
    {"llvm", LLVMContainers},
    {"google", ProtobufContainers},
    {.Namespace = "", .Containers = QtContainers, .Prefix = "Q"}};

} // namespace

llvm::ArrayRef<ContainerLibrary> containerLibraries() { return Libraries; }

} // namespace mprof::frontend
