//! Replies as trees, read by another parser than the server's own.

#[derive(Debug, PartialEq)]
pub struct Node {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Node>,
}

impl Node {
    pub fn parse(text: &str) -> Self {
        fn copy(node: roxmltree::Node) -> Node {
            Node {
                name: node.tag_name().name().into(),
                attributes: node
                    .attributes()
                    .map(|it| (it.name().into(), it.value().into()))
                    .collect(),
                text: node.text().unwrap_or_default().into(),
                children: node.children().filter(|child| child.is_element()).map(copy).collect(),
            }
        }
        copy(
            roxmltree::Document::parse(text)
                .unwrap_or_else(|error| panic!("{error}: {text}"))
                .root_element(),
        )
    }

    /// The elements at a path such as `factions/faction`.
    pub fn all(&self, path: &str) -> Vec<&Self> {
        path.split('/').fold(vec![self], |nodes, name| {
            nodes
                .into_iter()
                .flat_map(|node| &node.children)
                .filter(|child| child.name == name)
                .collect()
        })
    }

    /// The text of the one element at a path.
    #[track_caller]
    pub fn text(&self, path: &str) -> &str {
        let [node] = self.all(path)[..] else { panic!("not exactly one {path} in {self:?}") };
        &node.text
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.as_str())
    }

    /// An attribute of each element at a path, with `-` where it is left out.
    pub fn each(&self, path: &str, attribute: &str) -> Vec<&str> {
        self.all(path).into_iter().map(|node| node.get(attribute).unwrap_or("-")).collect()
    }
}
