mod create;
mod update;

use connectors_runtime::prelude::*;

pub use self::create::*;
pub use self::update::*;
use crate::custom_fields::{fields_of, values_by_name};
use crate::{IdOrLink, LARGEST_PAGE, Label, OnCard};

#[output]
#[serde(rename_all = "camelCase")]
pub struct Card {
    pub id: String,
    pub name: String,
    pub desc: Option<String>,
    pub closed: Option<bool>,
    pub id_board: String,
    pub id_list: String,
    pub id_short: Option<u64>,
    pub short_link: Option<String>,
    pub short_url: Option<String>,
    pub url: Option<String>,
    pub start: Option<String>,
    pub due: Option<String>,
    pub due_complete: Option<bool>,
    pub date_last_activity: Option<String>,
    pub id_labels: Option<Vec<String>>,
    pub id_members: Option<Vec<String>>,
    pub labels: Option<Vec<Label>>,
    pub pos: Option<f64>,
    /// Values by field name. Lists, searches and updates leave them out: use get_card.
    pub custom_fields: Option<Map<String, Value>>,
}

/// Read a card, with its labels, members, dates and custom field values.
#[tool(connection = "trello", read_only)]
pub async fn get_card(input: OnCard, trello: Connection) -> Result<Raw<Card>> {
    read_card(&input.id, &trello).await
}

async fn read_card(id: &IdOrLink, trello: &Connection) -> Result<Raw<Card>> {
    let card = trello.get(path!("/1/cards/{id}")).param("customFieldItems", true).fetch::<Card>().await?;
    let mut fields = card.clone().cast::<Map<String, Value>>().parse()?;
    let Some(Value::Array(items)) = fields.shift_remove("customFieldItems") else { return Ok(card) };
    if !items.is_empty() {
        let definitions = fields_of(&card.parse()?.id_board.into(), trello).await?.parse()?;
        fields.insert("customFields".to_owned(), values_by_name(&definitions, &items).into());
    }
    Raw::encode(&fields)
}

/// Adds to one of a card's lists of ids. Trello answers with that list alone, so the card is then read.
pub(crate) async fn add_to_card(card: &IdOrLink, list: &str, id: &str, trello: &Connection) -> Result<Raw<Card>> {
    trello.post(path!("/1/cards/{card}/{list}")).field("value", id).send().await?;
    trello.if_failed(format!("{id} was added to the card's {list}; only reading the card afterwards failed."));
    read_card(card, trello).await
}

#[input]
pub struct ListCards {
    /// The board's id, short link or URL.
    #[serde(skip_serializing)]
    pub id: IdOrLink,
    /// Which cards: closed means archived, and visible means open and in an open list.
    #[input(default = CardFilter::Open)]
    pub filter: CardFilter,
    /// The previous result's next_before, or an ISO 8601 time: only cards created earlier.
    pub before: Option<String>,
    /// The most cards in a page.
    #[input(default = 20)]
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    pub limit: u16,
}

#[input]
#[serde(rename_all = "lowercase")]
pub enum CardFilter {
    Open,
    Visible,
    Closed,
    All,
    None,
}

#[output(items = items, next = next_before)]
pub struct CardPage {
    pub items: Raw<Vec<Card>>,
    /// Whether the page is full, so that there may be more.
    pub has_more: bool,
    pub next_before: Option<String>,
}

/// List a board's cards. The first page holds the newest.
#[tool(connection = "trello", read_only, cursor = before)]
pub async fn list_cards(input: ListCards, trello: Connection) -> Result<CardPage> {
    let items: Raw<Vec<Card>> = trello.get(path!("/1/boards/{}/cards", input.id)).query(&input).fetch().await?;
    // A page is in the board's order, so its oldest card is the one with the lowest id, not the last one.
    let ids: Vec<String> = items.elements()?.iter().map(|card| card.at("/id")?.parse()).collect::<Result<_>>()?;
    let has_more = ids.len() >= input.limit.into();
    Ok(CardPage { items, has_more, next_before: ids.into_iter().min().filter(|_| has_more) })
}
